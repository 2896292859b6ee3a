//! What a service runs: its command, its health check and its hooks.

use super::units::seconds;
use crate::app::{Check, Container, Probe, Text};
use crate::report::Rule;
use crate::source::{Field, Unsupported};

const USUAL_SECONDS: u64 = 30;
const USUAL_RETRIES: u64 = 3;

const UNSUPPORTED_IN_HOOK: &[Unsupported] = &[Unsupported::warning(
    "user privileged working_dir environment",
    "a hook runs as its container does",
    "set that up in the hook's command",
)];

pub fn read<'a>(service: Field<'a>, container: &mut Container<'a>) {
    let (entrypoint, command) = (service.get("entrypoint"), service.get("command"));
    (container.command, container.args) = (words(entrypoint), words(command));
    if entrypoint.exists() && container.command.is_empty() {
        container.command = std::mem::take(&mut container.args);
    }
    if let cleared = entrypoint.or(command)
        && cleared.exists()
        && container.command.is_empty()
        && container.args.is_empty()
    {
        let message = format!("`{}` is empty, and the platform then runs the image's own", cleared.key());
        cleared.warn(Rule::Unsupported, message, "set `command` to what should run");
    }
    container.probes.extend(health_check(service.get("healthcheck")).map(|probe| ("readinessProbe", probe)));
    for (key, name) in [("post_start", "postStart"), ("pre_stop", "preStop")] {
        for hook in service.get(key).items() {
            if container.hooks.iter().any(|(taken, _)| *taken == name) {
                let message = format!("a container has one `{name}` hook, so this one is left out");
                hook.reject(
                    Rule::Unsupported,
                    crate::report::Severity::Error,
                    message,
                    "join the commands with `sh -c`",
                );
                continue;
            }
            hook.leave_out(UNSUPPORTED_IN_HOOK);
            container.hooks.push((name, words(hook.get("command"))));
        }
    }
}

/// Docker restarts nothing that is unhealthy, so this is no liveness probe.
fn health_check(check: Field) -> Option<Probe> {
    let positive = |amount: Option<u64>, usual| amount.filter(|amount| *amount > 0).unwrap_or(usual);
    let [period, timeout] = ["interval", "timeout"].map(|key| positive(seconds(check.get(key)), USUAL_SECONDS));
    let (delay, failures) =
        (seconds(check.get("start_period")), positive(check.get("retries").number(), USUAL_RETRIES));
    check.leave_out(&[Unsupported::warning("start_interval", "checks have one interval", "lower `periodSeconds`")]);
    let test = check.get("test");
    let mut words =
        if test.is_list() { words(test) } else { Vec::from_iter(test.text().map(|text| Text::literal(test, text))) };
    let form = if test.is_list() && !words.is_empty() { words.remove(0).text } else { "CMD-SHELL".to_owned() };
    if check.get("disable").is_true() || form == "NONE" || !check.is_filled() {
        return None;
    }
    let command = match (form.as_str(), words.first()) {
        (_, None) => {
            let message = "the platform does not run an image's own HEALTHCHECK, so there is no probe";
            check.warn(Rule::Unsupported, message, "copy its command into `test`");
            return None;
        }
        ("CMD", _) => words,
        ("CMD-SHELL", _) => ["/bin/sh", "-c"].map(|word| Text::literal(test, word)).into_iter().chain(words).collect(),
        _ => {
            test.refuse("`test` must start with CMD, CMD-SHELL or NONE");
            return None;
        }
    };
    Some(Probe {
        at: check,
        check: Check::Exec(command),
        delay: delay.unwrap_or(0),
        period,
        timeout,
        successes: 1,
        failures,
    })
}

fn words(field: Field) -> Vec<Text> {
    if field.is_list() {
        return field.items().filter_map(|item| Some(Text::literal(item, item.text()?))).collect();
    }
    let Some((words, is_cut)) = field.parsed("a command whose quotes and brackets are closed", split) else {
        return Vec::new();
    };
    if is_cut {
        let message =
            "Compose runs no shell, and ends a command at the first `;`, `&`, `|`, `<` or `>`, as is done here";
        field.warn(Rule::Adjusted, message, "to run all of it, put it in quotes after `sh -c`");
    }
    words.into_iter().map(|word| Text::literal(field, word)).collect()
}

/// The words, and whether an operator has cut the rest off. Unlike a shell, Compose knows no comments, and lets a
/// backslash escape anything within double quotes.
fn split(text: &str) -> Option<(Vec<String>, bool)> {
    let (mut words, mut word, mut chars) = (Vec::new(), None::<String>, text.chars());
    // The quote that is open, and the character that ends the `$(` or the backticks.
    let (mut quote, mut closer) = (None, None);
    while let Some(c) = chars.next() {
        let c = match (c, quote) {
            ('\\', None | Some('"')) => match chars.next()? {
                'n' => '\n',
                't' => '\t',
                other => other,
            },
            _ if quote == Some(c) => {
                quote = None;
                continue;
            }
            (_, Some(_)) => c,
            _ if closer.is_some() => {
                closer = closer.filter(|closer| *closer != c);
                c
            }
            ('"' | '\'', _) => {
                quote = Some(c);
                word.get_or_insert_default();
                continue;
            }
            (' ' | '\t' | '\r' | '\n', _) => {
                words.extend(word.take());
                continue;
            }
            (';' | '&' | '|' | '<' | '>', _) => {
                // The 2 of `2>`.
                words.extend(word.filter(|word| c != '>' || !word.starts_with(|c: char| c.is_ascii_digit())));
                return Some((words, true));
            }
            ('`', _) => *closer.insert('`'),
            ('(', _) if word.as_ref().is_some_and(|word| word.ends_with('$')) => {
                closer = Some(')');
                c
            }
            _ => c,
        };
        word.get_or_insert_default().push(c);
    }
    words.extend(word);
    (quote.is_none() && closer.is_none()).then_some((words, false))
}
