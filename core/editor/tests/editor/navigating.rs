//! Definitions, references, renaming and symbols.

use aileron_protocol::editor::{EditorAnswer, Question};

use crate::checking::ENVIRONMENTS;
use crate::{ACCESS, Folder, WEB};

fn places(folder: &Folder, question: Question) -> Vec<String> {
    let EditorAnswer::Locations(all) = folder.ask(question) else { panic!() };
    all.iter().map(|location| folder.show(location)).collect()
}

/// The error is why it was refused.
fn rename(folder: &mut Folder, new: &str) -> Result<Option<String>, String> {
    match folder.ask(Question::Rename((folder.cursor, new.to_owned()))) {
        EditorAnswer::Renaming(renaming) => {
            folder.apply(&renaming.edits);
            Ok(renaming.warning)
        }
        EditorAnswer::Refused(reasons) => Err(reasons[0].message.clone()),
        other => panic!("{other:?}"),
    }
}

fn at(written: &str, with_cursor: &str) -> Folder {
    Folder::of(&[
        ("web.yaml", &WEB.replacen(written, with_cursor, 1)),
        ("access.yaml", &ACCESS.replacen(written, with_cursor, 1)),
    ])
}

#[test]
fn each_kind_of_link_leads_to_its_definition() {
    for (written, with_cursor, place) in [
        ("//secret/db]", "//sec¦ret/db]", "access.yaml:2 db"),
        ("db.password", "d¦b.password", "access.yaml:2 db"),
        ("db.password", "db.pass¦word", "access.yaml:6 password"),
        (" //identity/web", " //identity/web¦", "access.yaml:9 web"),
        ("shop/identity/web", "shop/ident¦ity/web", "access.yaml:9 web"),
    ] {
        let folder = at(written, with_cursor);
        assert_eq!(places(&folder, Question::Definitions(folder.cursor)), [place], "{with_cursor}");
    }
}

#[test]
fn references_are_those_of_the_same_kind_and_gvc() {
    let mut folder = at("identity\nname: web", "identity\nname: w¦eb");
    folder.write("other.yaml", &WEB.replace("gvc: shop", "gvc: other"));
    assert_eq!(places(&folder, Question::References((folder.cursor, false))), ["access.yaml:18 web", "web.yaml:6 web"]);
}

#[test]
fn a_rename_changes_every_spelling_and_nothing_else() {
    let more = "apiVersion: cpln.io/v1\nkind: gvc\nmetadata: {name: shop}\norg: acme\ndescription: //secret/db\n\
                spec: {pullSecretLinks: [/org/acme/secret/db, \"//secret/db-2\"]} # //secret/db\n";
    let mut folder = at("db.password", "d¦b.password");
    folder.write("gvc.yaml", more);
    assert_eq!(rename(&mut folder, "store"), Ok(None));
    assert_eq!(folder.text("web.yaml"), WEB.replace("/db.", "/store."));
    assert_eq!(folder.text("access.yaml"), ACCESS.replace("name: db", "name: store").replace("/db]", "/store]"));
    assert_eq!(folder.text("gvc.yaml"), more.replace("acme/secret/db", "acme/secret/store"));

    let mut folder = at("  password", "  pass¦word");
    assert_eq!(rename(&mut folder, "no"), Ok(None));
    assert!(folder.text("web.yaml").contains("db.no'") && folder.text("access.yaml").contains("  \"no\": canary"));
}

#[test]
fn in_an_environment_it_reaches_overlays_hosts_and_the_projects_own_file() {
    let project = format!(
        "{ENVIRONMENTS}    \n  production: {{org: acme, gvc: live, overlays: [live]}}\ndeploy: {{before: {{workload: web, command: [x]}}}}\n"
    );
    let caller = "kind: workload\nname: api\nspec: {containers: [{name: web, args: ['http://web.${{ env.gvc }}.cpln.local:80']}]}\n";
    let mut folder = Folder::of(&[
        ("manifests/web.yaml", "kind: workload\nname: w¦eb\n"),
        ("manifests/api.yaml", caller),
        ("live/web.yaml", "kind: workload\nname: web\n"),
        ("aileron.yaml", &project),
    ]);
    assert!(rename(&mut folder, "site").unwrap().unwrap().contains("a new address"));
    assert_eq!(folder.text("manifests/api.yaml"), caller.replace("//web", "//site"));
    assert_eq!(folder.text("live/web.yaml"), "kind: workload\nname: site\n");
    assert_eq!(folder.text("aileron.yaml"), project.replace("workload: web", "workload: site"));

    folder.write(
        "manifests/web.yaml",
        "kind: workload\nname: site\ndescription: ${{ vars.im¦age }}\ntags:\n  ${{ vars.image }}: x\n",
    );
    assert_eq!(places(&folder, Question::Definitions(folder.cursor)), ["aileron.yaml:3 image"]);
    assert_eq!(rename(&mut folder, "tag"), Ok(None));
    assert_eq!(folder.text("manifests/web.yaml").matches("${{ vars.tag }}").count(), 2);
}

#[test]
fn a_namespace_says_which_gvc_its_objects_are_in() {
    let namespace = |name, gvc| {
        format!(
            "---\n{{apiVersion: v1, kind: Namespace, metadata: {{name: {name}, annotations: {{aileron.cpln.io/gvc: {gvc}}}}}}}\n"
        )
    };
    let object = |name, space| {
        format!("{{apiVersion: cpln.io/v1, kind: identity, metadata: {{name: {name}, namespace: {space}}}}}")
    };
    let namespaces = namespace("team", "shop") + &namespace("other", "live");
    let mut folder = Folder::of(&[
        ("a.yaml", &object("w¦eb", "team")),
        ("b.yaml", &object("web", "other")),
        ("n.yaml", &namespaces),
    ]);
    assert_eq!(rename(&mut folder, "site"), Ok(None));
    assert_eq!([folder.text("a.yaml"), folder.text("b.yaml")], [object("site", "team"), object("web", "other")]);

    folder.write("gvc.yaml", "kind: gvc\nname: sh¦op\n");
    assert!(rename(&mut folder, "store").is_ok());
    assert_eq!(folder.text("n.yaml"), namespaces.replace("shop", "store"));
}

#[test]
fn a_rename_that_is_in_any_doubt_is_refused_whole() {
    let encrypted = "kind: gvc\nname: g\nspec: {pullSecretLinks: [//secret/db]}\ndescription: ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]\n";
    for (other, new, cause) in [
        ("", "Has Capitals", "will not do"),
        ("", "x\ninjected: true", "will not do"),
        ("", "-dash", "will not do"),
        ("kind: secret\nname: store\n", "store", "taken, at other.yaml:2"),
        ("{kind: secret, name: db, org: a}\n---\n{kind: secret, name: db, org: b}", "store", "more than one resource"),
        ("kind: secret\nname: &same db\n", "store", "has an anchor"),
        (
            "kind: gvc\nname: g\nspec: {pullSecretLinks: ['//secret/${{ vars.name }}']}",
            "store",
            "other.yaml:3 is put together",
        ),
        ("kind: gvc\nname: g\nspec: {pullSecretLinks: [\"\\/\\/secret\\/db\"]}", "store", "other.yaml is put together"),
        (encrypted, "store", "other.yaml:3 is encrypted"),
    ] {
        let mut folder = at("db.password", "d¦b.password");
        folder.write("other.yaml", other);
        let refusal = rename(&mut folder, new).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(
        rename(&mut at("//identity/web", "//identity/else¦where"), "x").unwrap_err().contains("none of these files")
    );
    assert!(rename(&mut at("image", "im¦age"), "x").unwrap_err().contains("there is no name"));
    let mut shared = at("  password", "  pass¦word");
    shared.write("other.yaml", "{kind: secret, name: copy, type: dictionary, data: *data}");
    assert!(rename(&mut shared, "x").unwrap_err().contains("has an anchor"));
    let mut login = Folder::of(&[("a.yaml", "kind: secret\nname: s\ntype: userpass\ndata: {pass¦word: x}")]);
    assert!(rename(&mut login, "x").unwrap_err().contains("dictionary"));
}

#[test]
fn renaming_what_stores_data_says_where_the_data_stays() {
    let mut folder = Folder::of(&[("a.yaml", "kind: volumeset\nname: da¦ta\n")]);
    assert!(rename(&mut folder, "files").unwrap().unwrap().contains("the data stays in the old one"));
}

#[test]
fn symbols_are_the_resources_and_their_containers() {
    let folder = Folder::of(&[("web.yaml", WEB), ("access.yaml", ACCESS)]);
    let symbols = |question| {
        let EditorAnswer::Symbols(all) = folder.ask(question) else { panic!() };
        Vec::from_iter(all.into_iter().map(|each| (format!("{} {}", each.kind, each.name), each.parent)))
    };
    assert_eq!(symbols(Question::Symbols), [("workload web".to_owned(), None), ("container main".to_owned(), Some(0))]);
    assert_eq!(symbols(Question::FindSymbols("WEB".to_owned())).len(), 2);
}
