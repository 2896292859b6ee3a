//! `aileron init`.

use aileron_manifest::tidy::KeepFields;
use aileron_model::link::ResourceId;
use aileron_protocol::Host;
use aileron_protocol::command::{ExportTask, InitSource, InitTask, Target};
use aileron_protocol::report::{File, Notice};
use aileron_reconcile::reconcile::Api;
use aileron_scaffold::Scaffold;

use crate::error::{CommandError, ExportError};
use crate::input::tell;
use crate::{CONCURRENCY, export};

pub(crate) async fn run(
    host: &Host,
    InitTask { source, name, folder, org }: InitTask,
) -> Result<Vec<File>, CommandError> {
    let Scaffold { files, notes } = match source {
        InitSource::Nothing => aileron_scaffold::blank(&name.unwrap_or(folder), org.as_deref()),
        InitSource::Cpflow(files) => aileron_scaffold::from_cpflow(&files, name.as_deref())?,
        InitSource::Live(link) => from_live(host, &link, name.as_deref(), org).await?,
    };
    for note in notes {
        host.tell(Notice::Info(note));
    }
    Ok(files)
}

async fn from_live(host: &Host, link: &str, name: Option<&str>, org: Option<String>) -> Result<Scaffold, CommandError> {
    let long = match link.strip_prefix("//") {
        Some(rest) => format!("/org/{}/{rest}", org.ok_or(ExportError::NoOrg)?),
        None => link.to_owned(),
    };
    let gvc = ResourceId::from_long_link(&long).filter(|id| id.kind.cascades);
    let gvc =
        gvc.ok_or_else(|| CommandError::Refused(format!("{link:?} is not a link to a GVC, such as //gvc/shop")))?;
    let (namespace, is_folder, reveal, with_defaults, keep) = Default::default();
    let (org, links, target) = (Some(gvc.org.clone()), vec![long], Target::Cpln);
    let task = ExportTask { org, gvc: None, links, target, namespace, is_folder, reveal, with_defaults, keep };
    let (resources, problems) = export::gather(Api::new(host, CONCURRENCY), &task, KeepFields::Nothing).await?;
    tell(host, problems)?;
    Ok(aileron_scaffold::from_live(name, &gvc.org, &gvc.name, resources))
}
