use aileron_scaffold::blank;

use crate::filled::{Filled, assert_apart, has_note, project};

#[test]
fn any_folders_name_gives_a_working_project() {
    let long = "a".repeat(31) + "-b";
    for (folder, name) in [
        ("shop", "shop"),
        ("My Shop_2!", "my-shop-2"),
        ("2048", "app-2048"),
        ("日本", "app"),
        ("no", "no"),
        (&long, &long[..31]),
    ] {
        let scaffold = blank(folder, Some("acme"));
        assert_eq!(project(&scaffold)["name"], name);
        assert_apart(&scaffold, &["staging", "production", "review-1", "review-2"]);
        assert_eq!(Filled::of(&scaffold, "review-7", &[]).names("gvc"), [format!("{name}-review-7")]);
    }
}

#[test]
fn the_org_is_asked_for_or_kept_as_text() {
    assert!(has_note(&blank("shop", None), "Replace my-org"));
    assert_eq!(project(&blank("shop", Some("a: b\n${{ c }}")))["environments"]["staging"]["org"], "a: b\n$${{ c }}");
}
