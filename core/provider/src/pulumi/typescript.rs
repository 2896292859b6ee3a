//! TypeScript's spelling.

use serde_json::json;

use super::{Container, Dialect, Piece, ResourceOption, Statement, arguments};
use crate::File;
use crate::table::Shape;

pub(crate) struct TypeScript;

impl Dialect for TypeScript {
    fn runtime(&self) -> &'static str {
        "nodejs"
    }

    fn property(&self, name: &str) -> String {
        name.to_owned()
    }

    fn concatenation(&self, pieces: &[Piece]) -> String {
        format!("pulumi.concat({})", arguments(pieces))
    }

    fn secret(&self, key: &str, shape: Shape) -> String {
        match shape {
            Shape::Map => format!("config.requireSecretObject<Record<string, string>>({key})"),
            Shape::Strings => format!("config.requireSecretObject<string[]>({key})"),
            Shape::Int | Shape::Float => format!("config.requireSecretNumber({key})"),
            _ => format!("config.requireSecret({key})"),
        }
    }

    fn container(&self, container: Container, items: Vec<String>) -> String {
        match container {
            Container::Groups(_) | Container::Strings | Container::Ints | Container::Maps => {
                self.enclose("[", items, "]")
            }
            _ if items.is_empty() => "{}".to_owned(),
            _ => self.enclose("{ ", items, " }"),
        }
    }

    fn entry(&self, key: &str, value: &str) -> String {
        // Without brackets it would set the object's prototype.
        if key == "\"__proto__\"" { format!("[{key}]: {value}") } else { self.field(key, value) }
    }

    fn option(&self, option: ResourceOption) -> String {
        match option {
            ResourceOption::Import(id) => format!("import: {id}"),
            ResourceOption::DependsOn(mut variables, lists) => {
                variables.extend(lists.iter().map(|list| format!("...{list}")));
                self.enclose("dependsOn: [", variables, "]")
            }
            ResourceOption::RetainOnDelete => "retainOnDelete: true".to_owned(),
            ResourceOption::IgnoreChanges(property) => format!("ignoreChanges: [{property}]"),
        }
    }

    fn resource_list(&self, variable: &str, members: Vec<String>) -> String {
        self.enclose(&format!("const {variable} = ["), members, "];")
    }

    fn statement(&self, Statement { variable, class, name, fields, options }: Statement) -> String {
        let options = if options.is_empty() { String::new() } else { self.enclose(", { ", options, " }") };
        let binding = variable.map(|variable| format!("const {variable} = ")).unwrap_or_default();
        format!("{binding}new cpln.{class}({name}, {}{options});", self.container(Container::Map, fields))
    }

    fn files(&self, project: &str, body: &str, has_secrets: bool) -> Vec<File> {
        let config = if has_secrets { "const config = new pulumi.Config();\n\n" } else { "" };
        let imports = "import * as pulumi from \"@pulumi/pulumi\";\nimport * as cpln from \"@pulumiverse/cpln\";\n";
        let package = json!({
            "name": project,
            "private": true,
            "main": "index.ts",
            "dependencies": {"@pulumi/pulumi": "^3", "@pulumiverse/cpln": ">=0.0.89"},
            "devDependencies": {"@types/node": "^22", "typescript": "^5"},
        });
        let options = json!({"strict": true, "target": "es2020", "module": "commonjs", "moduleResolution": "node", "skipLibCheck": true});
        vec![
            File::new("index.ts", format!("{imports}\n{config}{body}\n")),
            File::new("package.json", format!("{package:#}\n")),
            File::new("tsconfig.json", format!("{:#}\n", json!({"compilerOptions": options, "files": ["index.ts"]}))),
        ]
    }
}
