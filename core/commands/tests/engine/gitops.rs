//! What Argo CD and Helm are given is all or nothing.

use aileron_commands::start;
use aileron_protocol::command::{GitopsTask, GitopsTool, InputFile};
use aileron_protocol::report::Notice;
use aileron_protocol::{Output, Problem, Task};

use crate::driver::{drive, file, minimal_input, no_effect};

/// What is printed, if anything is, and the problems that are told of.
pub fn print(tool: GitopsTool, files: Vec<InputFile>) -> (Option<String>, Vec<Problem>) {
    let task = GitopsTask {
        input: minimal_input(files, "g"),
        tool,
        application: None,
        regenerates: false,
        pass_groups: Vec::new(),
    };
    let (end, notices) = drive(start(Task::Gitops(task)), 0, no_effect);
    let mut problems = Vec::new();
    for notice in notices {
        if let Notice::Problems(told) = notice {
            problems.extend(told);
        }
    }
    (if let Ok(Output::Text(text)) = end { Some(text) } else { None }, problems)
}

/// With this file beside a sound one.
fn is_printed(bytes: &[u8]) -> bool {
    print(GitopsTool::Helm, vec![file("a", "{kind: gvc, name: a}"), file("b", bytes)]).0.is_some()
}

#[test]
fn nothing_is_printed_beside_a_file_with_nothing_to_read() {
    let texts = ["", " \r\n\t\n", "---", "---\n...\n---\n", "null\n", "--- ~", "[]", "[null]", "{}", "\u{feff}---\r\n"];
    for text in texts.into_iter().chain(["{apiVersion: v1, kind: List, items: []}", "%YAML 1.2\n---\n"]) {
        assert!(!is_printed(text.as_bytes()), "{text:?}");
    }
    let marks: [&[u8]; 6] =
        [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\r\0\n\0", b"\xff\xfe\0\0", b"\0\0\xfe\xff"];
    for bytes in marks {
        assert!(!is_printed(bytes), "{bytes:?}");
    }
}

#[test]
fn a_comment_says_that_a_file_is_empty_on_purpose() {
    for bytes in [&b"# gone"[..], b"--- # gone\n", b"[] # gone", b"\xff\xfe#\0", b"{kind: ResourceList, items: []}"] {
        assert!(is_printed(bytes), "{bytes:?}");
    }
}

#[test]
fn gitops_hosts_pass_on_ciphertext_only_for_another_operator() {
    let encrypted = "ENC[AES256_GCM,data:c2VjcmV0,iv:aXY+/w==,tag:dGFn,type:str]";
    for (kind, is_printed) in
        [("v1, kind: Secret", false), ("aileron.cpln.io/v1alpha1, kind: Release", false), ("a.io/v1, kind: Sops", true)]
    {
        let text = format!("{{apiVersion: {kind}, metadata: {{name: a}}, data: {{a: '{encrypted}'}}}}");
        assert_eq!(print(GitopsTool::Helm, vec![file("a", text)]).0.is_some(), is_printed, "{kind}");
    }
}
