//! How the real Compose reads its files is tested against it, among the end-to-end tests.

use serde_json::json;

use crate::harness::*;

#[test]
fn the_sample_is_carried_over_whole() {
    let converted = convert_with(COMPOSE, &BESIDE_COMPOSE);
    assert_eq!(converted.errors(), [""; 0]);
    let (spec, api) = (converted.spec("shop-api"), converted.container("shop-api"));
    assert_eq!(
        ["cpu", "minCpu", "memory", "minMemory", "workingDir"].map(|key| &api[key]),
        ["500m", "250m", "1536Mi", "512Mi", "/app"]
    );
    assert_eq!(api["ports"], json!([{"number": 3000, "protocol": "tcp"}]));
    assert_eq!(api["lifecycle"], json!({"postStart": {"exec": {"command": ["node", "warm-up.js"]}}}));
    assert_eq!(
        api["volumes"][1],
        json!({"uri": "cpln://secret/g-signing-key.payload", "path": "/run/secrets/signing_key"})
    );
    assert_eq!(spec["securityOptions"], json!({"runAsUser": 1000, "filesystemGroupId": 1000}));
    assert_eq!(spec["rolloutOptions"], json!({"terminationGracePeriodSeconds": 45}));
    assert_eq!(
        (&spec["supportDynamicTags"], &spec["defaultOptions"]["autoscaling"]["maxScale"]),
        (&json!(true), &json!(3))
    );
    assert_eq!(converted.get("workload", "shop-api")["tags"], json!({"team": "shop"}));
}

#[test]
fn a_volume_is_a_disk_unless_it_is_shared() {
    let converted = convert_with(COMPOSE, &BESIDE_COMPOSE);
    assert_eq!(
        ["db-data", "uploads"].map(|name| &converted.get("volumeset", name)["spec"]["fileSystemType"]),
        ["ext4", "shared"]
    );
    assert_eq!(["db", "proxy"].map(|name| &converted.spec(name)["type"]), ["stateful", "standard"]);
    assert_eq!(converted.variable("db", "PGDATA"), "/var/lib/postgresql/data/pgdata");
}

#[test]
fn a_folder_of_the_host_is_an_error_and_data_still_gets_a_disk() {
    let converted =
        convert_with(&service("volumes: ['./src:/code', './data:/var/lib/mysql']"), &[("src/a", ""), ("data/a", "")]);
    assert_eq!(converted.errors(), ["directory-mount volumes[0]", "directory-mount volumes[1]"]);
    assert_eq!(
        converted.container("app")["volumes"],
        json!([{"uri": "cpln://volumeset/app-mysql", "path": "/var/lib/mysql"}])
    );
}

#[test]
fn mounts_meet_the_platforms_rules() {
    let input = service("tmpfs: [/tmp, /run], secrets: [a], configs: [b], volumes: ['v:/srv', 'w:/srv/inner']")
        + "volumes: {v: , w: }\nsecrets: {a: {file: a}}\nconfigs: {b: {content: b}}";
    let converted = convert_with(&input, &[("a", "a")]);
    let paths: Vec<_> =
        converted.container("app")["volumes"].as_array().unwrap().iter().map(|volume| &volume["path"]).collect();
    assert_eq!(paths, ["/srv", "/b", "/run/secrets/a"]);
    assert_eq!(converted.errors(), ["unsupported volumes[1]"]);
    // At the top, an opaque secret would be a folder.
    assert_eq!(converted.get("secret", "g-b")["type"], "dictionary");
}

#[test]
fn a_service_that_is_waited_for_is_a_job() {
    let converted = convert(include_str!("../../../../examples/compose-app/compose.yaml"));
    assert_eq!(
        (&converted.spec("migrate")["type"], &converted.spec("migrate")["defaultOptions"]["suspend"]),
        (&json!("cron"), &json!(true))
    );
    assert_eq!(converted.rule("manual-job").len(), 1);
}

#[test]
fn a_build_says_how_to_push_its_image() {
    let converted = convert_with(COMPOSE, &BESIDE_COMPOSE);
    let help = &converted.findings.iter().find(|finding| finding.rule == "convert/build-image").unwrap().help;
    assert!(help.ends_with("build shop_api && docker tag shop-shop_api o.registry.cpln.io/shop-shop-api:1 && docker push o.registry.cpln.io/shop-shop-api:1`"));
    assert_eq!(converted.container("shop-api")["image"], "//image/shop-shop-api:1");
}

#[test]
fn names_are_legal_and_a_legal_one_stays() {
    let long = "x".repeat(60);
    let names = ["My_App", "my-app", "2fa", "db-headless", "cpln-agent", &long, &format!("{long}y")];
    let converted = convert(&json!({"services": serde_json::Map::from_iter(names.map(|name| (name.to_owned(), json!({"image": name.to_lowercase()}))))}).to_string());
    let images = ["my-app", "my-app-2", "app-2fa", "db"].map(|name| &converted.container(name)["image"]);
    assert_eq!(images, ["my-app", "my_app", "2fa", "db-headless"]);
    assert_eq!((converted.names("workload").len(), converted.rule("renamed").len()), (7, 5));
}

#[test]
fn amounts_are_raised_to_what_the_platform_takes() {
    for (fields, cpu, memory) in [
        ("cpus: 0.01, mem_limit: 6m", "25m", "32Mi"),
        ("cpus: 0.1, mem_limit: 4g", "512m", "4096Mi"),
        ("gpus: all", "2000m", "7168Mi"),
    ] {
        let converted = convert(&service(fields));
        assert_eq!([&converted.container("app")["cpu"], &converted.container("app")["memory"]], [cpu, memory]);
        assert!(!converted.rule("adjusted").is_empty());
    }
}

#[test]
fn bad_input_is_refused_with_its_place_and_cause() {
    for (fields, cause) in [
        ("ports: ['80:http']", "in.yaml:2: a port is a number"),
        ("ports: ['localhost:80:80']", "in.yaml:2: the host's address must be an IP address"),
        ("ports: 80", "in.yaml:2: `ports` must be a list"),
        ("mem_limit: lots", "in.yaml:2: `mem_limit` must be a size"),
        ("command: '\"open'", "in.yaml:2: `command` must be a command whose quotes"),
        ("command: '${TAG:?}'", "in.yaml:2: the variable TAG is required"),
        ("command: '${TAG'", "in.yaml:2: a `${` is not followed"),
        ("volumes: ['data:/data']", "in.yaml:2: `data` is not defined under `volumes`"),
        ("depends_on: [db]", "in.yaml:2: there is no service `db`"),
        ("extends: app", "in.yaml:2: `extends` goes in a circle"),
        ("env_file: absent.env", "in.yaml:2: cannot read absent.env: there is no such file"),
        ("env_file: bad.env", "bad.env:3: the quote that starts this value is never closed"),
    ] {
        let refusal = refusal(&service(fields), &[("bad.env", "A='a\n'\nB=\"b")]);
        assert!(refusal.starts_with(cause), "{refusal}");
    }
    assert!(refusal("include: [in.yaml]", &[]).contains("goes in a circle"));
}

#[test]
fn what_would_grow_without_bound_is_refused() {
    let doubling: String = (1..64).map(|n| format!("V{n}=$V{0}$V{0}\n", n - 1)).collect();
    assert!(refusal(&service(""), &[(".env", &format!("V0=x\n{doubling}"))]).contains("more than 128 MiB"));
    let services: String = (0..5001).map(|n| format!("  s{n}: {{image: a}}\n")).collect();
    assert!(refusal(&format!("services:\n{services}"), &[]).contains("more than 5000 services"));
}

#[test]
fn a_database_without_a_named_volume_still_keeps_its_data() {
    for (image, folder) in [
        ("postgres:17", "/var/lib/postgresql/data"),
        ("postgres", "/var/lib/postgresql"),
        ("mysql:9", "/var/lib/mysql"),
    ] {
        let converted = convert(&format!("services: {{db: {{image: '{image}'}}}}"));
        assert_eq!(
            [&converted.container("db")["volumes"][0]["path"], &converted.spec("db")["type"]],
            [folder, "stateful"]
        );
    }
    assert_eq!(convert(&service("volumes: [/data, /app/node_modules]")).names("volumeset"), ["app-data"]);
}

#[test]
fn a_file_that_is_there_to_be_written_is_an_error() {
    assert_eq!(
        convert_with(&service("volumes: ['./app.db:/srv/app.db']"), &[("app.db", "x")]).errors(),
        ["file-mount volumes[0]"]
    );
}

#[test]
fn definitions_with_one_name_are_one() {
    let converted = convert(
        "{services: {a: {image: 'a:1', volumes: ['x:/v'], networks: [x]}, b: {image: 'a:1', volumes: ['y:/v'], networks: [y]}},
          volumes: {x: {name: same}, y: {name: same}}, networks: {x: {name: same}, y: {name: same}}}",
    );
    assert_eq!(converted.names("volumeset"), ["same"]);
    assert_eq!(converted.spec("a")["firewallConfig"]["internal"]["inboundAllowType"], "same-gvc");
}

#[test]
fn an_empty_argument_reaches_the_program() {
    assert_eq!(convert(&service("command: serve --save ''")).args("app"), ["serve", "--save", ""]);
}

#[test]
fn an_env_file_may_have_any_line_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        let converted =
            convert_with(&service("env_file: a.env"), &[("a.env", &format!("\u{feff}A=1{ending}B='2'{ending}"))]);
        assert_eq!(["A", "B"].map(|name| converted.variable("app", name)), ["1", "2"]);
    }
}

#[test]
fn a_key_is_found_among_many() {
    let others: String = (0..100).map(|n| format!("x-{n}: 1, ")).collect();
    assert_eq!(convert(&service(&format!("{others}working_dir: /srv"))).container("app")["workingDir"], "/srv");
}

#[test]
fn what_x_cpln_breaks_is_reported() {
    let converted =
        run(job(), &(service("volumes: ['v:/v'], x-cpln: {type: standard}") + "volumes: {v: }"), &[]).unwrap();
    assert!(converted.rule("invalid-output")[0].contains("volume-set-needs-stateful"));
}
