//! Go's spelling.

use super::{Container, Dialect, Piece, ResourceOption, Statement, arguments};
use crate::File;
use crate::table::Shape;
use crate::text::pascal_case;

pub(crate) struct Go;

const SECRET_OBJECT: &str = "
// secretObject reads a secret map or list from the stack's configuration.
func secretObject[T any](settings *config.Config, key string) pulumi.Output {
	var value T
	settings.RequireSecretObject(key, &value)
	return pulumi.ToSecret(value)
}
";

impl Dialect for Go {
    fn runtime(&self) -> &'static str {
        "go"
    }

    fn indent(&self) -> &'static str {
        "\t"
    }

    fn property(&self, name: &str) -> String {
        pascal_case(name)
    }

    fn scalar(&self, shape: Shape, literal: String) -> String {
        match shape {
            Shape::Bool => format!("pulumi.Bool({literal})"),
            Shape::Int => format!("pulumi.Int({literal})"),
            Shape::Float => format!("pulumi.Float64({literal})"),
            _ => format!("pulumi.String({literal})"),
        }
    }

    fn concatenation(&self, pieces: &[Piece]) -> String {
        format!("pulumi.Sprintf(\"{}\", {})", "%s".repeat(pieces.len()), arguments(pieces))
    }

    fn secret(&self, key: &str, shape: Shape) -> String {
        match shape {
            Shape::Map => format!("secretObject[map[string]string](settings, {key}).(pulumi.StringMapOutput)"),
            Shape::Strings => format!("secretObject[[]string](settings, {key}).(pulumi.StringArrayOutput)"),
            Shape::Int => format!("settings.RequireSecretInt({key})"),
            Shape::Float => format!("settings.RequireSecretFloat64({key})"),
            _ => format!("settings.RequireSecret({key})"),
        }
    }

    fn container(&self, container: Container, items: Vec<String>) -> String {
        let open = match container {
            Container::Group(name) => format!("&cpln.{name}Args{{"),
            Container::Groups(name) => format!("cpln.{name}Array{{"),
            Container::GroupMap(name) => format!("cpln.{name}Map{{"),
            Container::Strings => "pulumi.StringArray{".to_owned(),
            Container::Ints => "pulumi.IntArray{".to_owned(),
            Container::Map | Container::InnerMap => "pulumi.StringMap{".to_owned(),
            Container::Maps => "pulumi.StringMapArray{".to_owned(),
        };
        self.enclose(&open, items, "}")
    }

    fn option(&self, option: ResourceOption) -> String {
        match option {
            ResourceOption::Import(id) => format!(", pulumi.Import(pulumi.ID({id}))"),
            ResourceOption::DependsOn(variables, mut lists) => {
                if !variables.is_empty() {
                    lists.insert(0, self.enclose("[]pulumi.Resource{", variables, "}"));
                }
                lists.iter().map(|list| format!(", pulumi.DependsOn({list})")).collect()
            }
            ResourceOption::RetainOnDelete => ", pulumi.RetainOnDelete(true)".to_owned(),
            ResourceOption::IgnoreChanges(property) => format!(", pulumi.IgnoreChanges([]string{{{property}}})"),
        }
    }

    fn resource_list(&self, variable: &str, members: Vec<String>) -> String {
        self.enclose(&format!("{variable} := []pulumi.Resource{{"), members, "}")
    }

    fn statement(&self, Statement { variable, class, name, fields, options }: Statement) -> String {
        let binding = variable.map_or("_, err =".to_owned(), |variable| format!("{variable}, err :="));
        let (fields, options) = (self.container(Container::Group(class), fields), options.concat());
        format!("{binding} cpln.New{class}(ctx, {name}, {fields}{options})\nif err != nil {{\n\treturn err\n}}")
    }

    fn files(&self, project: &str, body: &str, has_secrets: bool) -> Vec<File> {
        let config_import = "\t\"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config\"\n";
        let [import, settings, helper] =
            if has_secrets { [config_import, "settings := config.New(ctx, \"\")\n", SECRET_OBJECT] } else { [""; 3] };
        let body = self.indented(&format!("var err error\n{settings}\n{body}\nreturn nil"));
        let main = format!(
            "package main\n\nimport (\n\t\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n{import}\
             \t\"github.com/pulumiverse/pulumi-cpln/sdk/go/cpln\"\n)\n\n\
             func main() {{\n\tpulumi.Run(program)\n}}\n\nfunc program(ctx *pulumi.Context) error {{\n{body}}}\n{helper}"
        );
        vec![File::new("main.go", main), File::new("go.mod", format!("module {project}\n\ngo 1.23\n"))]
    }
}
