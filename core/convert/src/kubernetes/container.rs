//! One container of a pod.

use super::claims::quantity;
use super::selector::Pod;
use super::volumes::Volumes;
use super::{Cluster, probe, variables};
use crate::app::{Container, Port, Protocol, Resources, Text};
use crate::report::{DO_WITHOUT, Rule};
use crate::source::{Field, Unsupported};

const MEBIBYTE: u128 = 1 << 20;

const UNSUPPORTED: &[Unsupported] = &[
    Unsupported::error("volumeDevices resources.claims", "a container gets no devices", "run it without, or elsewhere"),
    Unsupported::warning(
        "stdin stdinOnce tty",
        "it has no terminal, and a program that waits on one will exit",
        DO_WITHOUT,
    ),
    Unsupported::warning("lifecycle.stopSignal", "the image's own signal stops it", "set STOPSIGNAL in its Dockerfile"),
];

pub fn read<'a>(
    at: Field<'a>,
    pod: &mut Pod<'a>,
    volumes: &mut Volumes<'a>,
    cluster: &mut Cluster<'a, '_>,
) -> Container<'a> {
    let mut container = Container::new(
        at,
        at.required("name").unwrap_or_default(),
        at.required("image").unwrap_or_default().to_owned(),
    );
    at.leave_out(UNSUPPORTED);
    at.no_effect("imagePullPolicy terminationMessagePath terminationMessagePolicy");
    for policy in at.get("resizePolicy").items() {
        policy.no_effect("resourceName restartPolicy");
    }
    (container.command, container.args) = (Text::words(at.get("command")), Text::words(at.get("args")));
    container.working_folder = at.get("workingDir").word();
    container.resources = read_resources(at.get("resources"));
    for item in at.get("ports").items() {
        item.leave_out(&[Unsupported::warning(
            "hostPort hostIP",
            "no port of a machine leads to it",
            "give it an Ingress or a LoadBalancer",
        )]);
        item.required("containerPort");
        let (name, is_tcp) = (item.get("name").word(), is_tcp(item));
        if let Some(number) = item.get("containerPort").number().filter(|_| is_tcp) {
            pod.named_ports.extend(name.map(|name| (name, number)));
            container.listen(Port { at: item, number, protocol: protocol_of(name) });
        }
    }
    probe::read(at, pod, &mut container);
    variables::read(at, pod, &mut container, cluster);
    for mount in at.get("volumeMounts").items() {
        volumes.mount(mount, &mut container, cluster);
    }
    container
}

/// Any other is reported.
pub fn is_tcp(port: Field) -> bool {
    let transport = port.get("protocol").choice(&["TCP", "UDP", "SCTP"]).unwrap_or("TCP");
    if transport != "TCP" {
        let message = format!("this {transport} port is left out: workloads call each other over TCP only");
        port.error(Rule::Unsupported, message, "to take UDP from the internet, set `loadBalancer.direct`");
    }
    transport == "TCP"
}

/// By the convention of service meshes, a port's name starts with its protocol.
pub fn protocol_of(name: Option<&str>) -> Protocol {
    match name.unwrap_or_default() {
        "grpc-web" => Protocol::Http,
        name => Protocol::named(name.split('-').next().unwrap_or_default()),
    }
}

fn read_resources(resources: Field) -> Resources {
    let (limits, requests) = (resources.get("limits"), resources.get("requests"));
    let amount = |field, unit: u128| {
        quantity(field).filter(|amount| *amount > 0).map(|amount| amount.div_ceil(unit).try_into().unwrap_or(u64::MAX))
    };
    let [cpu, min_cpu] = [limits, requests].map(|side| amount(side.get("cpu"), 1));
    let [memory, min_memory] = [limits, requests].map(|side| amount(side.get("memory"), 1000 * MEBIBYTE));
    let mut gpus = None;
    for side in [requests, limits] {
        let gpu = side.entry("nvidia.com/gpu");
        gpus = amount(gpu, 1000).map(|count| (count, gpu)).or(gpus);
        side.leave_out(&[Unsupported::warning(
            "ephemeral-storage",
            "the platform allots a replica's own disk",
            "put large files on a volume set",
        )]);
    }
    Resources { cpu, memory, min_cpu, min_memory, gpus }
}
