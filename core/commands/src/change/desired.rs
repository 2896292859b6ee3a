//! From what the user gave to the resources that are to be written, with every live generated value kept.

use std::collections::HashMap;

use aileron_manifest::read::file::{self, Keep};
use aileron_manifest::resource::Resource;
use aileron_manifest::wording::first_few;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_protocol::Severity;
use aileron_protocol::api::Request;
use aileron_protocol::chart::{EarlierValues, RenderRequest, RenderedChart};
use aileron_protocol::command::{Deployment, FileRole, Intent};
use aileron_protocol::report::Notice;
use aileron_reconcile::generated::{self, Live, ObservedField, Redrawn, Settled, recorded};
use aileron_reconcile::reconcile::Failure;
use aileron_reconcile::release::{self, ChartRecord, ReleaseError, ReleaseHistory};
use futures_util::{StreamExt, TryStreamExt, stream};

use super::Run;
use super::cpln_values::values_of_cpln;
use super::error::{Result, RunError};
use crate::environments::has_expired;
use crate::error::CommandError;
use crate::input::{Input, Rendering};
use crate::lint;

/// What is to be written.
pub(super) struct Desired {
    pub resources: Vec<Resource>,
    /// For the release's record, if there is one.
    pub intent: release::Intent,
    /// What was live in their generated fields.
    pub observed: HashMap<ResourceId, Vec<ObservedField>>,
    /// The name of a file of values that has nothing in it.
    pub empty_values: Option<String>,
}

impl Rendering {
    fn empty_values(&self) -> Option<String> {
        self.chart.value_files.iter().find(|values| file::is_empty(&values.bytes)).map(|values| values.name.clone())
    }

    /// `earlier` has the texts of the files that the user's were laid over.
    fn for_record(self, earlier: Vec<String>) -> ChartRecord {
        let RenderedChart { text: manifest, notes, metadata, chart_values: defaults, values, value_files, .. } =
            self.chart;
        let own = value_files.iter().map(|file| String::from_utf8_lossy(&file.bytes).into_owned());
        let value_files = earlier.into_iter().chain(own).collect();
        let gvc = self.defaults.gvc.map(|gvc| gvc.value);
        ChartRecord { metadata, defaults, values, value_files, manifest, notes, gvc, ..ChartRecord::default() }
    }
}

impl Run<'_> {
    pub(super) async fn desired(&self, input: &mut Input<'_>, history: Option<&ReleaseHistory>) -> Result<Desired> {
        let as_is = |resources, intent| Desired { resources, intent, observed: HashMap::new(), empty_values: None };

        match (&self.intent, history) {
            // As an upgrade does, it keeps an installed chart's GVC and, if none are given, its values.
            (Intent::Apply, Some(history)) if is_one_chart(input) && history.is_of_a_chart() => {
                let has_values =
                    |Rendering { chart, .. }: &Rendering| chart.values != "{}" || !chart.value_files.is_empty();
                let reuses_values = !self.charts.iter().any(has_values);
                self.deployed(input, history, &Deployment { install: true, upgrade: true, reuses_values }).await
            }
            (Intent::Apply, _) => self.applied(input, self.seed_for(history)).await,
            (Intent::Delete, _) => {
                self.refuse_drawn_names(input).await?;
                Ok(as_is(Vec::new(), release::Intent::Removal))
            }
            (_, None) => Err(ReleaseError::NoOrg.into()),
            (_, Some(history)) if self.is_expiry && !has_expired(history, self.host.now()) => Err(RunError::Renewed),
            (Intent::Uninstall | Intent::Retire(_), _) => Ok(as_is(Vec::new(), release::Intent::Uninstall)),
            (Intent::Rollback(number), Some(history)) => {
                let restored = history.rollback_manifests(*number)?;
                if let Some(only) = input.files.first_mut() {
                    only.source = restored;
                }
                let resources = self.validated(input).await?;
                let places = history.generated_in(*number, &resources)?;
                let settled = match recorded::settle(&resources, &places, async |ids| self.read_live(ids).await).await {
                    Err(RunError::Redrawn(redrawn)) => return Err(RunError::Restored(redrawn)),
                    settled => settled?,
                };
                let kept = settled.kept();
                if !kept.is_empty() {
                    let note = format!(
                        "the generated values in {} stay as they are live; --regenerate restores them too",
                        first_few(&kept)
                    );
                    self.host.tell(Notice::Warning(note));
                }
                let intent = release::Intent::Rollback(*number, settled.places.clone());
                self.finish(resources, vec![settled], intent)
            }
            (Intent::Deploy(deployment), Some(history)) => self.deployed(input, history, deployment).await,
        }
    }

    fn seed_for(&self, history: Option<&ReleaseHistory>) -> Vec<u8> {
        history.and_then(ReleaseHistory::seed).filter(|_| !self.options.regenerates).unwrap_or(self.seed.clone())
    }

    async fn deployed(&self, input: &mut Input<'_>, history: &ReleaseHistory, how: &Deployment) -> Result<Desired> {
        let base = history.render_base(how.install, how.upgrade, self.gvc.as_ref())?;
        let seed = self.seed_for(Some(history));
        let earlier = if how.reuses_values { base.earlier } else { EarlierValues::default() };
        let mut request = RenderRequest { gvc: base.gvc, earlier, seed: seed.clone(), ..RenderRequest::default() };
        if let Some((version, deployed)) = base.rendered_by_cpln.filter(|_| how.reuses_values) {
            request.earlier = values_of_cpln(input, &request, &version, &deployed).await?;
        }
        let earlier_files = request.earlier.files.clone();
        let (rendering, settled) = self.render_keeping(input, 0, request).await?;
        let empty_values = rendering.empty_values();
        let intent = release::Intent::Deploy(Box::new(ChartRecord {
            seed,
            sensitive: input.sensitive.clone(),
            left_out: input.left_out(),
            ..rendering.for_record(earlier_files)
        }));
        Ok(Desired { empty_values, ..self.finish(self.validated(input).await?, vec![settled], intent)? })
    }

    /// Such resources would be reported as already gone.
    async fn refuse_drawn_names(&self, input: &mut Input<'_>) -> Result<()> {
        for (chart, real) in self.charts.iter().enumerate().filter(|(_, rendering)| !rendering.chart.draws.is_empty()) {
            let request = RenderRequest { seed: self.seed.clone(), is_decoy: true, ..Default::default() };
            let decoy = input.render(chart, request).await.ok();
            let both = real.read().zip(decoy.as_ref().and_then(Rendering::read));
            if both.is_some_and(|(real, decoy)| generated::draws_names(&real, &decoy)) {
                return Err(RunError::DrawnNames);
            }
        }
        Ok(())
    }

    async fn applied(&self, input: &mut Input<'_>, seed: Vec<u8>) -> Result<Desired> {
        let (mut renderings, mut all_settled) = (self.charts.clone(), Vec::new());
        for (chart, rendering) in
            renderings.iter_mut().enumerate().filter(|(_, rendering)| !rendering.chart.draws.is_empty())
        {
            // Two charts that draw in templates of the same name must not get the same password.
            let own_seed = if chart == 0 { seed.clone() } else { [&seed[..], &(chart as u32).to_le_bytes()].concat() };
            let (kept, settled) =
                self.render_keeping(input, chart, RenderRequest { seed: own_seed, ..Default::default() }).await?;
            *rendering = kept;
            all_settled.push(settled);
        }
        let resources = if all_settled.is_empty() { self.resources.clone() } else { self.validated(input).await? };
        let chart_record = match renderings.pop().filter(|_| is_one_chart(input)) {
            Some(only) => only.for_record(Vec::new()),
            None => ChartRecord { gvc: only_gvc(&resources), ..ChartRecord::default() },
        };
        let (sensitive, environment) =
            (input.sensitive.clone(), self.environment.as_ref().map(|own| own.record.stored()));
        let chart_record =
            ChartRecord { seed, is_applied: true, sensitive, environment, left_out: input.left_out(), ..chart_record };
        let wanted = self.finish(resources, all_settled, release::Intent::Deploy(Box::new(chart_record)))?;
        Ok(Desired { empty_values: self.charts.iter().find_map(Rendering::empty_values), ..wanted })
    }

    fn finish(&self, mut resources: Vec<Resource>, all: Vec<Settled>, mut intent: release::Intent) -> Result<Desired> {
        let mut observed = HashMap::new();
        for settled in all {
            settled.apply(&mut resources)?;
            for value in &settled.values {
                self.secrets.borrow_mut().add_text(value);
            }
            observed.extend(settled.observed);
            if let release::Intent::Deploy(chart_record) = &mut intent {
                chart_record.generated.extend(settled.places);
            }
        }
        Ok(Desired { resources, intent, observed, empty_values: None })
    }

    /// Renders the chart of this number so that it replaces no live value.
    async fn render_keeping(
        &self,
        input: &mut Input<'_>,
        chart: usize,
        request: RenderRequest,
    ) -> Result<(Rendering, Settled)> {
        let mut last = input.render(chart, request.clone()).await?;
        if last.chart.draws.is_empty() {
            return Ok((last, Settled::default()));
        }
        for draw in &last.chart.draws {
            self.secrets.borrow_mut().add_text(draw);
        }
        let Some(first) = last.read() else {
            // Reading the input says what is wrong with it, and where.
            return Err(self.validated(input).await.err().unwrap_or(Redrawn::Unchecked.into()));
        };
        let render = async |pins, is_decoy: bool| {
            let rendering = input.render(chart, RenderRequest { pins, is_decoy, ..request.clone() }).await.ok()?;
            let read = rendering.read();
            if !is_decoy {
                last = rendering;
            }
            read
        };
        match generated::settle(first, render, async |ids| self.read_live(ids).await).await {
            Ok((_, settled)) => Ok((last, settled)),
            Err(RunError::Redrawn(_)) if self.options.regenerates => Ok((last, Settled::default())),
            Err(error) => Err(error),
        }
    }

    /// Under `--regenerate` there is nothing to keep, as if none were live.
    async fn read_live(&self, ids: Vec<ResourceId>) -> Result<Live> {
        if self.options.regenerates {
            return Ok(ids.into_iter().map(|id| (id, None)).collect());
        }
        let read = async |id: ResourceId| match self.reveal(&id).await {
            Ok(found) => Ok((id, found)),
            Err(failure) => Err(RunError::Unread { resource: id.to_string(), failure }),
        };
        stream::iter(ids).map(read).buffered(self.options.concurrency.max(1) as usize).try_collect().await
    }

    /// A token that may not reveal a secret can still find that there is none, and can plan.
    async fn reveal(&self, id: &ResourceId) -> Result<Option<Object>, Failure> {
        let answer = self.api.send(Request::reveal(id)).await?;
        if answer.status == 403 && id.kind.has_secret_data {
            let live = self.api.get(id.path()).await?;
            if live.is_none() || self.options.preview {
                return Ok(live);
            }
        }
        answer.resource()
    }

    /// The input's resources as the plugins leave them, unless lint or a policy objects.
    async fn validated(&self, input: &mut Input<'_>) -> Result<Vec<Resource>> {
        let read = input.read(Keep::Documents, false).await?;
        // It may be a Secret that has lost its label, whose resource would be pruned.
        if !self.is_by_name() && read.problems.iter().any(|problem| problem.severity == Severity::Skipped) {
            return Err(CommandError::ForeignInRelease.into());
        }
        lint::require_pass(input, read.parsed, &self.lookups).await?;
        Ok(read.resources)
    }
}

fn is_one_chart(input: &Input) -> bool {
    input.environment.is_none() && matches!(&input.files[..], [only] if only.role == FileRole::Chart)
}

/// For `release list`.
fn only_gvc(resources: &[Resource]) -> Option<String> {
    let mut gvcs = resources.iter().filter_map(|resource| resource.id.gvc.as_ref());
    let first = gvcs.next()?;
    gvcs.all(|gvc| gvc == first).then(|| first.clone())
}
