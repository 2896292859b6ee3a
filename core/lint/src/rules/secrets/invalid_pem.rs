use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-pem",
    level: Level::Warning,
    kinds: &["secret"],
    summary: "A certificate or key is not PEM.",
    reason: "The platform's documentation says that it refuses this; its validator does not. The rule checks \
             the frame and the base64 in it, not what that encodes.",
    example: Example {
        wrong: "
kind: secret
name: site
type: tls
data:
  cert: >
    -----BEGIN CERTIFICATE-----
    MIIB
    -----END CERTIFICATE-----
",
        change: ("cert: >", "cert: |"),
    },
    check: Check::Resource(check),
};

fn check(secret: &Manifest, report: &mut Report) {
    let data = super::data_of(secret, &["tls", "keypair"]);
    for (key, label) in [("cert", "CERTIFICATE"), ("key", "PRIVATE KEY"), ("secretKey", "PRIVATE KEY")] {
        if data.get(key).text().is_some_and(|text| !text.is_empty() && !has_block(text, label)) {
            let help = format!("put the whole file, from its `-----BEGIN` line, under `{key}: |`");
            report.add(data.get(key), format!("`{key}` is not a {} in PEM", label.to_lowercase()), help);
        }
    }
}

fn has_block(text: &str, label: &str) -> bool {
    let is_edge = |line: &str, edge: &str| line.starts_with(edge) && line.ends_with("-----") && line.contains(label);
    let lines: Vec<&str> = text.lines().map(str::trim).skip_while(|line| !is_edge(line, "-----BEGIN ")).collect();
    let Some(end) = lines.iter().position(|line| is_edge(line, "-----END ")) else { return false };
    // An encrypted key has headers, and an armoured one a checksum.
    let body = lines[1..end].iter().filter(|line| !line.contains(':') && !line.starts_with('='));
    let body: String = body.copied().collect();
    !body.is_empty() && super::is_base64(&body)
}
