//! `aileron render`, and `template --to`.

use aileron_manifest::read::file::Keep;
use aileron_manifest::render::{self, Form};
use aileron_protocol::command::{RenderTask, Target};
use aileron_protocol::{Host, Output};

use crate::error::CommandError;
use crate::export::{self, Format};
use crate::input::seed::{self, Destination};
use crate::input::{Input, Need};

pub(crate) async fn run(host: &Host, task: RenderTask) -> Result<Output, CommandError> {
    let RenderTask { input, target, syntax, is_folder } = task;
    let namespace = input.policies.namespace.clone();
    let mut input = Input::open(host, input, if target == Target::Cpln { Need::Gvc } else { Need::OrgAndGvc }).await?;
    if target != Target::Cpln {
        input.refuse_unknown_files()?;
    }
    let format = Format::of(target, namespace.clone());
    let mut drawn = seed::Drawn::default();
    if let Format::Manifests(form) = &format {
        input.policies.expects_namespaces = *form != Form::Cpln;
        let destination = Destination { namespace, application: None, needs_seed: *form != Form::Cpln };
        drawn = seed::draw(&mut input, &destination).await?;
    }
    let mut read = input.read(Keep::Resources, false).await?;
    input.tell(&read.violations).map_err(|_| CommandError::Rejected)?;
    let Format::Manifests(form) = &format else {
        if is_folder && input.has_runtime_secrets() {
            return Err(CommandError::Refused(
                "the input has decrypted values or `${{ secrets.NAME }}`, which are written to no file".to_owned(),
            ));
        }
        let output = export::Output { format, is_folder, is_live: false, reveal: true, keep: false };
        return Ok(Output::Files(export::write(host, read.resources, &output)?));
    };
    drawn.mark(&mut read.resources);
    let rendering = render::render(&read.resources, form, syntax);
    input.tell(&rendering.problems)?;
    Ok(Output::Text(rendering.text))
}
