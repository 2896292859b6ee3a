//! From what the user gave to the resources that are to be written, with every live generated value kept.

use std::collections::HashMap;

use aileron_model::Object;
use aileron_model::link::ResourceId;
use futures_util::{StreamExt, TryStreamExt, stream};

use super::error::RunError;
use super::sequence::Run;
use super::{Completion, Effect, Input, Intent, Notice, RenderRequest, Rendering};
use aileron_manifest::read::{self};
use aileron_manifest::resource::Resource;
use aileron_manifest::wording::first_few;
use aileron_protocol::Severity;
use aileron_protocol::Source;
use aileron_protocol::api::Request;
use aileron_reconcile::generated::{self, Live, Next, Redrawn, Settled, Sighted, recorded};
use aileron_reconcile::reconcile::Failure;
use aileron_reconcile::release::{self, Basis, Charted, Earlier, Ledger, ReleaseError};

/// What is to be written.
pub(super) struct Wanted {
    pub resources: Vec<Resource>,
    /// For the release's record, if there is one.
    pub intent: release::Intent,
    /// What was live in their generated fields.
    pub sighted: HashMap<ResourceId, Vec<Sighted>>,
    /// The name of a file of values that has nothing in it.
    pub empty_values: Option<String>,
}

impl Rendering {
    /// `None` if it has errors.
    pub fn read(&self) -> Option<generated::Rendering> {
        let reading = read::read([Source { name: String::new(), bytes: self.text.clone().into() }], &self.defaults);
        let is_sound = reading.problems.iter().all(|problem| problem.severity != Severity::Error);
        is_sound.then(|| generated::Rendering { resources: reading.resources, draws: self.draws.clone() })
    }

    fn empty_values(&self) -> Option<String> {
        self.value_files.iter().find(|it| read::file::is_empty(&it.bytes)).map(|it| it.name.clone())
    }

    /// `earlier` has the texts of the files that the user's were laid over.
    fn for_record(self, earlier: Vec<String>) -> Charted {
        let Rendering { text, defaults, notes, metadata, chart_values, values, value_files, .. } = self;
        let own = value_files.iter().map(|file| String::from_utf8_lossy(&file.bytes).into_owned());
        let value_files = earlier.into_iter().chain(own).collect();
        let gvc = defaults.gvc.map(|gvc| gvc.value);
        Charted {
            metadata,
            defaults: chart_values,
            values,
            value_files,
            manifest: text,
            notes,
            gvc,
            ..Charted::default()
        }
    }
}

impl Run {
    pub(super) async fn wanted(&self, history: Option<&Ledger>) -> Result<Wanted, RunError> {
        let as_is = |resources, intent| Wanted { resources, intent, sighted: HashMap::new(), empty_values: None };
        let seed = history.and_then(Ledger::seed).filter(|_| !self.options.regenerates).unwrap_or(self.seed.clone());
        match (&self.intent, history) {
            // As an upgrade does, it keeps an installed chart's GVC and, if none are given, its values.
            (Intent::Apply(Input { charts, is_one_chart: true, .. }), Some(history)) if history.is_of_a_chart() => {
                let has_values = charts.iter().any(|it| it.values != "{}" || !it.value_files.is_empty());
                self.deployed(history.basis(true, true, self.gvc.as_ref())?, !has_values, seed).await
            }
            (Intent::Apply(input), _) => self.applied(input, seed).await,
            (Intent::Delete(input), _) => {
                self.refuse_drawn_names(input).await?;
                Ok(as_is(Vec::new(), release::Intent::Removal))
            }
            (_, None) => Err(ReleaseError::NoOrg.into()),
            (Intent::Uninstall, _) => Ok(as_is(Vec::new(), release::Intent::Uninstall)),
            (Intent::Rollback(number), Some(history)) => {
                let resources = self.admit(Some(history.recall(*number)?)).await?;
                let (places, mut live) = (history.generated_in(*number, &resources)?, Live::new());
                let settled = loop {
                    match recorded::settle(&resources, &places, &live).map_err(RunError::Restored)? {
                        Next::Read(ids) => live.extend(self.read_live(ids).await?),
                        Next::Done(settled) => break settled,
                        Next::Render { .. } => return Err(Redrawn::Unchecked.into()),
                    }
                };
                let kept = settled.kept();
                if !kept.is_empty() {
                    let note = format!(
                        "the generated values in {} stay as they are live; --regenerate restores them too",
                        first_few(&kept)
                    );
                    self.io.tell(Notice::Warning(note));
                }
                let intent = release::Intent::Rollback(*number, settled.places.clone());
                self.with_kept(resources, vec![settled], intent)
            }
            (Intent::Deploy { install, upgrade, reuses_values }, Some(history)) => {
                self.deployed(history.basis(*install, *upgrade, self.gvc.as_ref())?, *reuses_values, seed).await
            }
        }
    }

    async fn deployed(&self, basis: Basis, reuses_values: bool, seed: Vec<u8>) -> Result<Wanted, RunError> {
        let earlier = if reuses_values { basis.earlier } else { Earlier::default() };
        let mut request = RenderRequest { gvc: basis.gvc, earlier, seed: seed.clone(), ..RenderRequest::default() };
        if let Some((version, deployed)) = basis.rendered_by_cpln.filter(|_| reuses_values) {
            request.earlier = self.values_of_cpln(&request, &version, &deployed).await?;
        }
        let earlier_files = request.earlier.files.clone();
        let (rendering, settled) = self.render_keeping(request).await?;
        let empty_values = rendering.empty_values();
        let intent = release::Intent::Deploy(Box::new(Charted { seed, ..rendering.for_record(earlier_files) }));
        Ok(Wanted { empty_values, ..self.with_kept(self.admit(None).await?, vec![settled], intent)? })
    }

    /// Such resources would be reported as already gone.
    async fn refuse_drawn_names(&self, input: &Input) -> Result<(), RunError> {
        for (chart, real) in input.charts.iter().enumerate().filter(|(_, it)| !it.draws.is_empty()) {
            let decoy = self
                .render(RenderRequest { chart, seed: self.seed.clone(), is_decoy: true, ..Default::default() })
                .await;
            let both = real.read().zip(decoy.as_ref().and_then(Rendering::read));
            if both.is_some_and(|(real, decoy)| generated::draws_names(&real, &decoy)) {
                return Err(RunError::DrawnNames);
            }
        }
        Ok(())
    }

    async fn applied(&self, input: &Input, seed: Vec<u8>) -> Result<Wanted, RunError> {
        let (mut renderings, mut all_settled) = (input.charts.clone(), Vec::new());
        for (chart, rendering) in renderings.iter_mut().enumerate().filter(|(_, it)| !it.draws.is_empty()) {
            // Two charts that draw in templates of the same name must not get the same password.
            let own_seed = if chart == 0 { seed.clone() } else { [&seed[..], &(chart as u32).to_le_bytes()].concat() };
            let (kept, settled) =
                self.render_keeping(RenderRequest { chart, seed: own_seed, ..Default::default() }).await?;
            *rendering = kept;
            all_settled.push(settled);
        }
        let resources = if all_settled.is_empty() { input.resources.clone() } else { self.admit(None).await? };
        let charted = match renderings.pop().filter(|_| input.is_one_chart) {
            Some(only) => only.for_record(Vec::new()),
            None => Charted { gvc: only_gvc(&resources), ..Charted::default() },
        };
        let charted = Charted { seed, is_applied: true, ..charted };
        let wanted = self.with_kept(resources, all_settled, release::Intent::Deploy(Box::new(charted)))?;
        Ok(Wanted { empty_values: input.charts.iter().find_map(Rendering::empty_values), ..wanted })
    }

    fn with_kept(
        &self,
        mut resources: Vec<Resource>,
        all: Vec<Settled>,
        mut intent: release::Intent,
    ) -> Result<Wanted, RunError> {
        let mut sighted = HashMap::new();
        for settled in all {
            settled.apply(&mut resources)?;
            settled.values.iter().for_each(|value| self.secrets.borrow_mut().add_text(value));
            sighted.extend(settled.sighted);
            if let release::Intent::Deploy(charted) = &mut intent {
                charted.generated.extend(settled.places);
            }
        }
        Ok(Wanted { resources, intent, sighted, empty_values: None })
    }

    /// Renders a chart so that it replaces no live value.
    async fn render_keeping(&self, request: RenderRequest) -> Result<(Rendering, Settled), RunError> {
        let mut last = self.render(request.clone()).await.ok_or(RunError::Refused)?;
        if last.draws.is_empty() {
            return Ok((last, Settled::default()));
        }
        last.draws.iter().for_each(|draw| self.secrets.borrow_mut().add_text(draw));
        let Some(first) = last.read() else {
            // The host says what is wrong with it, and where.
            return Err(self.admit(None).await.err().unwrap_or(Redrawn::Unchecked.into()));
        };
        let (mut renderings, mut live) = (vec![Some(first)], Live::new());
        loop {
            match generated::settle(&renderings, &live) {
                Err(_) if self.options.regenerates => return Ok((last, Settled::default())),
                Err(redrawn) => return Err(redrawn.into()),
                Ok(Next::Done(settled)) => return Ok((last, settled)),
                Ok(Next::Render { pins, is_decoy }) => {
                    let rendering = self.render(RenderRequest { pins, is_decoy, ..request.clone() }).await;
                    renderings.push(rendering.as_ref().and_then(Rendering::read));
                    last = rendering.filter(|_| !is_decoy).unwrap_or(last);
                }
                Ok(Next::Read(ids)) => live.extend(self.read_live(ids).await?),
            }
        }
    }

    /// Under `--regenerate` there is nothing to keep, as if none were live.
    async fn read_live(&self, ids: Vec<ResourceId>) -> Result<Live, RunError> {
        if self.options.regenerates {
            return Ok(ids.into_iter().map(|id| (id, None)).collect());
        }
        let read = async |id: ResourceId| match self.reveal(&id).await {
            Ok(found) => Ok((id, found)),
            Err(failure) => Err(RunError::Unread { resource: id.to_string(), failure }),
        };
        stream::iter(ids).map(read).buffered(self.options.concurrency.max(1)).try_collect().await
    }

    /// A token that may not reveal a secret can still find that there is none, and can plan.
    async fn reveal(&self, id: &ResourceId) -> Result<Option<Object>, Failure> {
        let answer = self.io.ask(Request::reveal(id)).await?;
        if answer.status == 403 && id.kind.has_secret_data {
            let live = self.io.ask(Request::get(id.path())).await?.resource()?;
            if live.is_none() || self.options.preview {
                return Ok(live);
            }
        }
        answer.resource()
    }

    pub(super) async fn render(&self, request: RenderRequest) -> Option<Rendering> {
        match self.io.perform(Effect::Render(Box::new(request))).await {
            Completion::Rendered(rendering) => Some(*rendering),
            _ => None,
        }
    }

    async fn admit(&self, file: Option<Source>) -> Result<Vec<Resource>, RunError> {
        match self.io.perform(Effect::Admit(file)).await {
            Completion::Admitted(resources) => Ok(resources),
            _ => Err(RunError::Refused),
        }
    }
}

/// For `release list`.
fn only_gvc(resources: &[Resource]) -> Option<String> {
    let mut gvcs = resources.iter().filter_map(|resource| resource.id.gvc.as_ref());
    let first = gvcs.next()?;
    gvcs.all(|gvc| gvc == first).then(|| first.clone())
}
