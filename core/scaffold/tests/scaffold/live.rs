use aileron_manifest::resource::Resource;
use aileron_model::link::ResourceId;
use aileron_scaffold::from_live;
use serde_json::{Value, json};

use crate::filled::{Filled, has_note, project, text};

pub fn resource(link: &str, fields: Value) -> Resource {
    let id = ResourceId::from_long_link(&format!("/org/acme/{link}")).unwrap();
    Resource::new(id, fields.as_object().unwrap().clone())
}

fn workload(name: &str, image: &str, env: &[(&str, &str)]) -> Resource {
    let env: Vec<Value> = env.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
    let spec = json!({"type": "standard", "containers": [{"name": "main", "image": image, "env": env}]});
    resource(&format!("gvc/shop/workload/{name}"), json!({"spec": spec}))
}

#[test]
fn filling_the_placeholders_gives_what_is_live() {
    let env = [
        ("DATABASE_URL", "postgres://app:Zk29xQ7p@db.shop.cpln.local/shop"),
        ("API_TOKEN", "first-Token-1"),
        ("AGAIN", "cost $Zk29xQ7p"),
        ("TEMPLATE", "${{ vars.x }} $${{ y"),
        ("SWITCH", "on"),
        ("DOCS", "https://example.com/org/acme/shop"),
        ("MAIL", "cpln://secret/mail.key"),
    ];
    let live = vec![
        resource("gvc/shop", json!({"description": "# shop: acme", "spec": {"pullSecretLinks": ["//secret/hub"]}})),
        workload("cache", "redis:8", &[("API_TOKEN", "other-Token-2")]),
        workload("shop", "/org/acme/image/shop:7", &env),
        workload("tool", "//image/tool:1", &[]),
        workload("worker", "/org/acme/image/shop:7", &[]),
    ];
    let secret = resource("secret/unread", json!({"type": "opaque"}));
    let scaffold = from_live(None, "acme", "shop", [live.clone(), vec![secret]].concat());

    let secrets = [
        ("SHOP_API_TOKEN", "other-Token-2"),
        ("SHOP_API_TOKEN_2", "first-Token-1"),
        ("SHOP_DATABASE_URL_CREDENTIAL", "Zk29xQ7p"),
        ("SHOP_AGAIN_CREDENTIAL", "$Zk29xQ7p"),
    ];
    let filled = Filled::of(&scaffold, "production", &secrets).resources;
    assert_eq!(
        Vec::from_iter(filled.iter().map(Resource::manifest)),
        Vec::from_iter(live.iter().map(Resource::manifest))
    );
    for (variable, value) in secrets {
        assert!(has_note(&scaffold, variable));
        assert!(!format!("{scaffold:?}").contains(value), "{variable}");
    }

    let project = project(&scaffold);
    assert_eq!(project["vars"], json!({"image": "/org/${{ env.org }}/image/shop:7", "image_tool": "//image/tool:1"}));
    assert_eq!(project["lint"]["external"], json!(["//secret/hub", "//secret/mail", "//secret/unread"]));
    let web = text(&scaffold, "manifests/workload-shop.yaml");
    for words in ["name: shop\n", "@db.${{ env.gvc }}.cpln.local/shop", "example.com/org/acme/shop"] {
        assert!(web.contains(words), "{words} in {web}");
    }
}

#[test]
fn what_a_tag_marks_as_secret_is_not_written() {
    let mut marked = workload("web", "nginx:1", &[("PLAIN", "abc")]);
    let tags = json!({aileron_manifest::tags::SENSITIVE_FIELDS: "spec.containers[main].env[PLAIN].value"});
    marked.fields.insert("tags".to_owned(), tags);
    let scaffold = from_live(Some("Shop App"), "acme", "shop", vec![marked]);
    assert!(text(&scaffold, "manifests/workload-web.yaml").contains("${{ secrets.SHOP_APP_PLAIN }}"));
}
