//! Python's spelling.

use super::{Container, Dialect, Piece, ResourceOption, Statement, arguments};
use crate::File;
use crate::table::Shape;
use crate::text::snake_case;

pub(crate) struct Python;

impl Dialect for Python {
    fn runtime(&self) -> &'static str {
        "python"
    }

    fn comment(&self) -> &'static str {
        "#"
    }

    fn variable(&self, name: &str) -> String {
        name.to_owned()
    }

    fn property(&self, name: &str) -> String {
        snake_case(name) + if ["class", "exec"].contains(&name) { "_" } else { "" }
    }

    fn scalar(&self, shape: Shape, literal: String) -> String {
        if shape == Shape::Bool { crate::text::pascal_case(&literal) } else { literal }
    }

    fn concatenation(&self, pieces: &[Piece]) -> String {
        format!("pulumi.Output.concat({})", arguments(pieces))
    }

    fn secret(&self, key: &str, shape: Shape) -> String {
        let of_type = match shape {
            Shape::String => "",
            Shape::Int => "_int",
            Shape::Float => "_float",
            _ => "_object",
        };
        format!("config.require_secret{of_type}({key})")
    }

    fn container(&self, container: Container, items: Vec<String>) -> String {
        match container {
            Container::Group(name) => self.enclose(&format!("cpln.{name}Args("), items, ")"),
            Container::GroupMap(_) | Container::Map | Container::InnerMap => self.enclose("{", items, "}"),
            _ => self.enclose("[", items, "]"),
        }
    }

    fn field(&self, property: &str, value: &str) -> String {
        format!("{property}={value}")
    }

    fn option(&self, option: ResourceOption) -> String {
        match option {
            ResourceOption::Import(id) => format!("import_={id}"),
            ResourceOption::DependsOn(mut variables, lists) => {
                variables.extend(lists.iter().map(|list| format!("*{list}")));
                self.enclose("depends_on=[", variables, "]")
            }
            ResourceOption::RetainOnDelete => "retain_on_delete=True".to_owned(),
            ResourceOption::IgnoreChanges(property) => format!("ignore_changes=[{property}]"),
        }
    }

    fn resource_list(&self, variable: &str, members: Vec<String>) -> String {
        self.enclose(&format!("{variable} = ["), members, "]")
    }

    fn statement(&self, Statement { variable, class, name, fields, options }: Statement) -> String {
        let mut arguments = vec![name];
        arguments.extend(fields);
        if !options.is_empty() {
            arguments.push(self.enclose("opts=pulumi.ResourceOptions(", options, ")"));
        }
        let binding = variable.map(|variable| format!("{variable} = ")).unwrap_or_default();
        self.enclose(&format!("{binding}cpln.{class}("), arguments, ")")
    }

    fn files(&self, _project: &str, body: &str, has_secrets: bool) -> Vec<File> {
        let config = if has_secrets { "config = pulumi.Config()\n\n" } else { "" };
        vec![
            File::new("__main__.py", format!("import pulumi\nimport pulumiverse_cpln as cpln\n\n{config}{body}\n")),
            File::new("requirements.txt", "pulumi>=3,<4\npulumiverse-cpln>=0.0.89\n"),
        ]
    }
}
