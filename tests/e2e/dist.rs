//! The archive that `make dist` builds.

use aileron_tests::{World, binary, program, repository, run};

#[test]
fn the_demo_runs_from_the_archive_and_its_chart_renders() {
    let Some(_) = program("helm").and(program("shasum")) else { return };
    let world = World::default();
    run(world.command(repository("scripts/dist")).arg(binary("aileron").parent().unwrap()).arg("dist"), "").exits(0);
    let script = "cd dist && shasum -c *.sha256 && tar -xzf *.tar.gz && cd aileron-*/
        PATH=$PWD/bin:$PATH
        aileron sandbox -- scripts/demo && aileron-operator --version
        aileron template db charts/postgres --set password=p > /dev/null
        test -f charts/aileron-operator-$(aileron --version | cut -d ' ' -f 2).tgz
        helm template op charts/*.tgz -n controlplane --set image=op:1 | grep 'kind: Deployment'
        grep -l 'unmanaged' share/*/*/*";
    let ran = run(world.command("sh").args(["-ec", script]), "").exits(0).says("Result: 7 unchanged.");
    ran.says("share/man/man1/aileron-plan.1").says("share/zsh/site-functions/_aileron");
}
