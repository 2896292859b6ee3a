//! A project from nothing.

use aileron_model::Object;
use serde_json::json;

use crate::placeholder::{ENVIRONMENT, escape};
use crate::project::{MANIFESTS, Project, SOME_LOCATION, SOME_ORG};
use crate::{Scaffold, file, names};

/// A GVC in the location that the variable `location` names.
pub const GVC: &str = "\
kind: gvc
name: ${{ env.gvc }}
spec:
  staticPlacement:
    locationLinks:
      - //location/${{ vars.location }}
";

const WEB: &str = "\
kind: workload
name: web
spec:
  type: serverless
  containers:
    - name: web
      image: ${{ vars.image }}
      ports:
        - number: 80
          protocol: http
  firewallConfig:
    external:
      # Anyone on the internet may reach it.
      inboundAllowCIDR:
        - 0.0.0.0/0
";

/// A public web workload, in `staging`, `production` and `review-*`. `name` may be any text, such as a folder's name.
pub fn blank(name: &str, org: Option<&str>) -> Scaffold {
    let name = names::project(name);
    let mut notes = Vec::new();
    if org.is_none() {
        notes.push(format!("Replace {SOME_ORG} in aileron.yaml with the name of your org."));
    }
    notes.push("Next, run `aileron deploy staging`.".to_owned());

    let org = escape(org.unwrap_or(SOME_ORG));
    let environments = [
        ("staging", json!({"org": org, "gvc": format!("{name}-staging")})),
        ("production", json!({"org": org, "gvc": format!("{name}-production")})),
        ("review-*", json!({"org": org, "gvc": format!("{name}-{ENVIRONMENT}"), "expires": "5d"})),
    ];
    let vars = [("image", json!("nginx:1.27")), ("location", json!(SOME_LOCATION))];
    let project = Project {
        name,
        sources: vec![MANIFESTS.to_owned()],
        vars: Object::from_iter(vars.map(|(name, value)| (name.to_owned(), value))),
        environments: Object::from_iter(environments.map(|(name, value)| (name.to_owned(), value))),
        ..Project::default()
    };
    let files =
        vec![project.file(), file(format!("{MANIFESTS}gvc.yaml"), GVC), file(format!("{MANIFESTS}web.yaml"), WEB)];
    Scaffold { files, notes }
}
