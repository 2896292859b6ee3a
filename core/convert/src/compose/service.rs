//! One service as a workload.

use aileron_model::typing::as_kubectl_reads;
use foldhash::HashMap;
use serde_json::Value;

use super::units::seconds;
use super::{Project, Services, build, command, deploy, ignore_extensions, ports};
use crate::app::{App, Container, Name, Port, Protocol, Text, Variable, Workload};
use crate::report::{DO_WITHOUT, Rule};
use crate::source::{Field, Files, Unsupported};

const UNSUPPORTED: &[Unsupported] = &[
    Unsupported::error(
        "privileged cap_add devices device_cgroup_rules pid ipc=private|shareable uts userns_mode cgroup=private \
         use_api_socket",
        "a container gets no more of its machine than the default",
        "run the service without it, or elsewhere",
    ),
    Unsupported::error(
        "runtime=runc|nvidia isolation=default credential_spec",
        "the platform runs Linux containers only",
        "build it as one",
    ),
    Unsupported::error(
        "platform=linux|linux/amd64|linux/x86_64|amd64",
        "the platform's locations run linux/amd64",
        "use an image for that",
    ),
    Unsupported::error("volumes_from", "workloads do not borrow mounts", "list the volumes in this service too"),
    Unsupported::error("extra_hosts external_links", "these host names will not resolve", "use names that DNS knows"),
    Unsupported::error(
        "provider models",
        "Compose's plugins do not run",
        "set up what they provide, and pass in its address",
    ),
    Unsupported::warning("dns dns_search dns_opt domainname mac_address", "the platform runs the network", DO_WITHOUT),
    Unsupported::warning(
        "cap_drop security_opt read_only",
        "the container is not restricted further than the default",
        DO_WITHOUT,
    ),
    Unsupported::warning(
        "sysctls ulimits shm_size group_add storage_opt cgroup_parent",
        "the platform's own settings hold",
        DO_WITHOUT,
    ),
    Unsupported::warning(
        "cpu_count cpu_percent cpu_shares cpu_period cpu_quota cpu_rt_period cpu_rt_runtime cpuset blkio_config \
         memswap_limit mem_swappiness oom_kill_disable oom_score_adj pids_limit",
        "only `cpu` and `memory` limit a container",
        "set those",
    ),
    Unsupported::warning(
        "stop_signal=SIGTERM|TERM",
        "the image's own signal stops it",
        "set STOPSIGNAL in its Dockerfile",
    ),
    Unsupported::warning("init", "no init process reaps its children", "add one, such as tini, to the image"),
    Unsupported::warning("tty stdin_open", "it has no terminal, and a program that waits on one will exit", DO_WITHOUT),
    Unsupported::warning("logging", "the platform keeps what the container prints", "read it with `aileron logs`"),
    Unsupported::warning("annotations label_file", "only `labels` become tags", "add what you need to `tags`"),
];

pub fn read<'a>(name: &str, service: Field<'a>, project: &Project, files: &Files) -> Workload<'a> {
    let mut workload = Workload::new(Name { at: service, text: name.to_owned(), scope: name.to_owned() });
    ignore_extensions(service);
    service.leave_out(UNSUPPORTED);
    service.no_effect("profiles attach pull_policy pull_refresh_after");
    // Only `docker compose watch` reads it.
    service.get("develop").ignore();

    let (build, image) = (service.get("build"), service.get("image").word());
    if !build.exists() && image.is_none() {
        service.refuse(format!("the service `{name}` has neither an `image` nor a `build`"));
    }
    let image =
        if build.exists() { build::image(name, service, project) } else { image.unwrap_or_default().to_owned() };
    let mut container = Container::new(service, name, image);
    let stage = Some(build).filter(|build| build.exists()).and_then(|build| build::stage(build, files));
    if let Some(stage) = &stage {
        container.base_image.clone_from(&stage.base_image);
    }
    container.working_folder = service.get("working_dir").word();
    container.resources = deploy::read_resources(service);
    command::read(service, &mut container);
    read_variables(service, &mut container);
    workload.containers.push(container);

    ports::read(service, &mut workload);
    if let Some(stage) = stage.filter(|_| workload.ports().next().is_none()) {
        for number in stage.ports {
            workload.listen(Port { at: build, number, protocol: Protocol::Unknown });
        }
    }
    if deploy::read_scale(service, &mut workload) {
        workload.run_by_hand(service.get("deploy.mode"));
    }
    if let Some(grace) = seconds(service.get("stop_grace_period")) {
        workload.rollout.insert("terminationGracePeriodSeconds".to_owned(), grace.into());
    }
    read_user(service.get("user"), &mut workload);
    workload.tags = service.get("labels").entries().chain(service.get("deploy.labels").entries()).collect();
    workload.tags.sort_by_key(|(key, _)| *key);
    workload.overrides = service.get("x-cpln").entries().map(|(_, field)| field).collect();
    workload
}

fn read_variables<'a>(service: Field<'a>, container: &mut Container<'a>) {
    for item in service.get("env_file").items() {
        if item.is_map() {
            item.required("path");
            item.get("required").flag();
            item.get("format").choice(&["raw"]);
        } else {
            item.text();
        }
    }
    for (name, field) in service.get("environment").entries() {
        let Some(text) = field.text() else { continue };
        // `cpln stack` passes these on, so its users write them.
        let variable = if text.starts_with("cpln://") {
            Variable::Reference(text.to_owned())
        } else {
            Variable::Text(Text::literal(
                field,
                if field.is_plain() { as_printed(field, text) } else { text.to_owned() },
            ))
        };
        container.variables.insert(name.to_owned(), variable);
    }
    container.variables.sort_keys();
}

/// Compose reads `1.10` as a number, and the container gets `1.1`.
fn as_printed(field: Field, text: &str) -> String {
    match as_kubectl_reads(&field.document()) {
        Value::Bool(truth) if text.eq_ignore_ascii_case(&truth.to_string()) => truth.to_string(),
        Value::Number(number) if number.is_f64() => as_go_prints(number.as_f64().unwrap_or_default()),
        Value::Number(number) => number.to_string(),
        _ => text.to_owned(),
    }
}

fn as_go_prints(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if !(-4..21).contains(&exponent) => format!("{digits}e{exponent:+03}"),
        _ => number.to_string(),
    }
}

fn read_user<'a>(field: Field<'a>, workload: &mut Workload<'a>) {
    let Some(text) = field.word() else { return };
    let (user, group) = text.split_once(':').unwrap_or((text, ""));
    workload.user = if user == "root" { Some(0) } else { user.parse().ok() }.map(|id| (id, field));
    workload.file_group = group.parse().ok().map(|id| (id, field));
    if workload.user.is_none() {
        let message = "the platform takes a user by its number only, so the image's own user runs it";
        field.warn(Rule::Unsupported, message, "write the user's number");
    }
}

/// A service that another waits to see finished is a job.
pub fn read_dependencies<'a>(services: &Services<'a>, indices: &HashMap<&str, usize>, app: &mut App<'a>) {
    for (index, (_, service)) in services.iter().enumerate() {
        let depends_on = service.get("depends_on");
        for (name, at) in depends_on.entries() {
            at.no_effect("restart");
            let conditions = ["service_started", "service_healthy", "service_completed_successfully"];
            let (condition, is_required) = (at.get("condition").choice(&conditions), at.get("required").flag());
            match indices.get(name) {
                Some(&other) if condition == Some(conditions[2]) => app.workloads[other].run_by_hand(at),
                Some(&other) => app.workloads[index].dependencies.push((other, at)),
                None if is_required == Some(false) => {}
                None => at.refuse(format!("there is no service `{name}`, or none of its profiles is enabled")),
            }
        }
        if depends_on.is_filled() {
            let message = "workloads start together, and one that fails is started again";
            depends_on.warn(
                Rule::Unsupported,
                message,
                "have the app try its connections again, or exit, until they are up",
            );
        }
    }
    for (workload, (_, service)) in app.workloads.iter_mut().zip(services) {
        let restart = service.get("restart");
        let policy = restart.word();
        // Docker's default is not to restart, but most that leave it out are servers.
        let may_end = policy.is_none_or(|policy| policy.starts_with("on-failure"))
            && workload.ports().next().is_none()
            && service.get("command").exists();
        match &mut workload.job {
            Some(job) if policy.is_some_and(|policy| policy.starts_with("on-failure")) => {
                job.insert("restartPolicy".into(), "OnFailure".into());
            }
            None if may_end || matches!(policy, Some("no" | "false")) => {
                let help = "for a one-off task, set `deploy.mode: replicated-job` and convert again";
                restart.warn(
                    Rule::Unsupported,
                    "its container is started again whenever it ends, even with success",
                    help,
                );
            }
            _ => {}
        }
    }
}
