//! C#'s spelling.

use super::{Container, Dialect, Piece, ResourceOption, Statement};
use crate::File;
use crate::table::Shape;
use crate::text::{escaped, pascal_case};

pub(crate) struct CSharp;

const PROJECT: &str = r#"<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net8.0</TargetFramework>
    <Nullable>enable</Nullable>
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="Pulumi" Version="3.*" />
    <PackageReference Include="Pulumiverse.Cpln" Version="0.*" />
  </ItemGroup>
</Project>
"#;

const USINGS: &str = "using System.Collections.Generic;\nusing System.Collections.Immutable;\nusing Pulumi;\nusing Cpln = Pulumiverse.Cpln;\n";

impl CSharp {
    fn initialiser(&self, of_type: &str, items: Vec<String>) -> String {
        if items.is_empty() {
            format!("new {of_type}()")
        } else {
            self.enclose(&format!("new {of_type} {{ "), items, " }")
        }
    }
}

impl Dialect for CSharp {
    fn runtime(&self) -> &'static str {
        "dotnet"
    }

    fn property(&self, name: &str) -> String {
        pascal_case(name)
    }

    fn concatenation(&self, pieces: &[Piece]) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => escaped(text).replace('{', "{{").replace('}', "}}"),
            Piece::Code(code) => format!("{{{code}}}"),
        };
        format!("Output.Format($\"{}\")", pieces.iter().map(piece).collect::<String>())
    }

    fn secret(&self, key: &str, shape: Shape) -> String {
        match shape {
            Shape::Map => format!("config.RequireSecretObject<Dictionary<string, string>>({key})"),
            Shape::Strings => format!("config.RequireSecretObject<string[]>({key})"),
            Shape::Int => format!("config.RequireSecretInt32({key})"),
            Shape::Float => format!("config.RequireSecretDouble({key})"),
            _ => format!("config.RequireSecret({key})"),
        }
    }

    fn container(&self, container: Container, items: Vec<String>) -> String {
        match container {
            Container::Group(name) => self.initialiser(&format!("Cpln.Inputs.{name}Args"), items),
            Container::Groups(name) => self.initialiser(&format!("InputList<Cpln.Inputs.{name}Args>"), items),
            Container::GroupMap(name) => self.initialiser(&format!("InputMap<Cpln.Inputs.{name}Args>"), items),
            Container::Strings => self.initialiser("InputList<string>", items),
            Container::Ints => self.initialiser("InputList<int>", items),
            Container::Map => self.initialiser("InputMap<string>", items),
            Container::Maps => self.initialiser("InputList<ImmutableDictionary<string, string>>", items),
            Container::InnerMap => self.initialiser("Dictionary<string, string>", items) + ".ToImmutableDictionary()",
        }
    }

    fn field(&self, property: &str, value: &str) -> String {
        format!("{property} = {value}")
    }

    fn entry(&self, key: &str, value: &str) -> String {
        format!("{{ {key}, {value} }}")
    }

    fn option(&self, option: ResourceOption) -> String {
        match option {
            ResourceOption::Import(id) => format!("ImportId = {id}"),
            ResourceOption::DependsOn(variables, lists) => {
                self.enclose("DependsOn = { ", [variables, lists].concat(), " }")
            }
            ResourceOption::RetainOnDelete => "RetainOnDelete = true".to_owned(),
            ResourceOption::IgnoreChanges(property) => format!("IgnoreChanges = {{ {property} }}"),
        }
    }

    fn resource_list(&self, variable: &str, members: Vec<String>) -> String {
        self.enclose(&format!("var {variable} = new InputList<Resource> {{ "), members, " };")
    }

    fn statement(&self, Statement { variable, class, name, fields, options }: Statement) -> String {
        let mut arguments = vec![name, self.initialiser(&format!("Cpln.{class}Args"), fields)];
        if !options.is_empty() {
            arguments.push(self.initialiser("CustomResourceOptions", options));
        }
        let binding = variable.map_or("_".to_owned(), |variable| format!("var {variable}"));
        format!("{binding} = new Cpln.{class}({});", arguments.join(", "))
    }

    fn files(&self, project: &str, body: &str, has_secrets: bool) -> Vec<File> {
        let body = self.indented(&format!("{}{body}", if has_secrets { "var config = new Config();\n\n" } else { "" }));
        vec![
            File::new("Program.cs", format!("{USINGS}\nreturn await Deployment.RunAsync(() =>\n{{\n{body}}});\n")),
            File::new(&format!("{project}.csproj"), PROJECT),
        ]
    }
}
