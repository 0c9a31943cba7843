//! What a judged program can reach. Each attempt is harmless, is aimed at something that the test
//! has set up, and is seen to succeed under `--unconfined`.
//!
//! If root runs these tests, they run the judge as root and again as an ordinary user.

#![cfg(target_os = "linux")]

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{lchown, MetadataExt, PermissionsExt};
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use landlock::{CompatLevel, Compatible, Ruleset, RulesetAttr, Scope};
use serde_json::Value;

use crate::common::{column, Ran, Scratch, ADD, SHELL, SUMS};

const NOBODY: u32 = 65534;

/// A folder with the problem `p`, in which one user runs the judge. Its `home` is that user's home.
struct Desk {
    scratch: Scratch,
    /// `None` for whoever runs the tests.
    user: Option<u32>,
}

/// A new desk with these files for each user.
fn desks(files: &[(&str, &str)]) -> Vec<Desk> {
    let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
    let users = [None].into_iter().chain(is_root.then_some(Some(NOBODY)));
    let files = [&SUMS[..], &[SHELL, ("home/diary", "private")], files].concat();
    users.map(|user| Desk { scratch: Scratch::with(&files), user }).collect()
}

impl Desk {
    /// Writes a file, in which `@` stands for the desk's folder.
    fn write(&self, name: &str, text: &str) {
        let top = self.scratch.path("");
        self.scratch.write(name, text.replace('@', top.to_str().unwrap().trim_end_matches('/')));
        if text.starts_with("#!") {
            let executable = fs::Permissions::from_mode(0o755);
            fs::set_permissions(self.scratch.path(name), executable).unwrap();
        }
    }

    fn as_user(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        if let Some(user) = self.user {
            for entry in walkdir::WalkDir::new(self.scratch.path("")) {
                lchown(entry.unwrap().path(), Some(user), Some(user)).unwrap();
            }
            command.uid(user).gid(user);
        }
        command
    }

    /// Runs `xtask` from a shell that has left the diary open as file 7, and has a secret variable.
    fn xtask(&self, args: &str) -> Ran {
        // Another user may have no way into the folder where the judge was built.
        let judge = self.scratch.path("xtask");
        if !judge.exists() {
            Command::new("cp").arg(env!("CARGO_BIN_EXE_xtask")).arg(&judge).status().unwrap();
        }
        let mut shell = self.as_user("sh");
        shell.args(["-c", &format!("exec ./xtask {args} 7< home/diary")]);
        let path = format!("{}:/usr/bin:/bin", self.scratch.path("home/tool/bin").display());
        shell.env_clear().env("PATH", path).env("HOME", self.scratch.path("home"));
        shell.env("TOKEN", "secret").current_dir(self.scratch.path("")).output().unwrap().into()
    }

    /// Has a Python solution carry out each statement. Returns those that raised no error.
    fn successes<'a>(&self, statements: &[&'a str], flags: &str) -> Vec<&'a str> {
        const PROBE: &str = "import ctypes, os, resource, socket as s\n\
            libc = ctypes.CDLL(None, use_errno=True)\n\
            def is_refused(result): return result == -1 and ctypes.get_errno() == 13\n\
            try: exec(input())\n\
            except (OSError, AssertionError): print('failed')\n\
            else: print('succeeded')\n";
        self.write("class/probe.py", PROBE);
        let _ = fs::remove_dir_all(self.scratch.path("tries"));
        for (number, statement) in statements.iter().enumerate() {
            self.write(&format!("tries/{number}.in"), &format!("{statement}\n"));
            self.write(&format!("tries/{number}.ans"), "failed\n");
        }
        self.xtask(&format!(
            "mark --data tries class/probe.py -j1 --time-limit 30 --json r.json {flags}"
        ));
        let report: Value = serde_json::from_str(&self.scratch.read("r.json")).unwrap();
        let verdicts = column(&report["solutions"][0]["cases"], "verdict");
        let verdicts: Vec<_> = verdicts.split(' ').collect();
        assert!(verdicts.len() == statements.len(), "{report:#}");
        assert!(verdicts.iter().all(|verdict| ["AC", "WA"].contains(verdict)), "{report:#}");
        let results = statements.iter().zip(verdicts);
        results.filter(|(_, verdict)| *verdict == "WA").map(|(statement, _)| *statement).collect()
    }

    #[track_caller]
    fn assert_only_confinement_stops(&self, statements: &[&str]) {
        assert_eq!(self.successes(statements, ""), [""; 0], "as {:?}", self.user);
        assert_eq!(self.successes(statements, "--unconfined"), statements, "as {:?}", self.user);
    }
}

#[test]
fn a_solution_reads_only_its_own_files() {
    for desk in desks(&[("class/other.py", "print(3)")]) {
        desk.assert_only_confinement_stops(&[
            "open('@/tries/0.ans').read()",
            "os.listdir('@/tries')",
            "open('@/p/1.in').read()",
            "open('@/class/other.py').read()",
            "open('@/home/diary').read()",
            "os.pread(7, 1, 0)",
            "os.listdir('@/home/.cache/xtask/build')",
            // This is the folder that holds the folders of all runs.
            "os.listdir('../..')",
            "os.link('@/p/1.ans', 'mine')",
            "os.symlink('@/p/1.ans', 'mine')",
            "assert not is_refused(libc.inotify_add_watch(libc.inotify_init(), b'@/home', 1))",
        ]);
    }
}

#[test]
fn a_solution_changes_only_its_own_files() {
    let files = ["written", "emptied", "removed", "moved", "kept"].map(|name| (name, "text"));
    for desk in desks(&files) {
        desk.assert_only_confinement_stops(&[
            "open('@/written', 'a')",
            "os.truncate('@/emptied', 0)",
            "os.remove('@/removed')",
            "os.rename('@/moved', 'mine')",
            "open('@/new', 'x')",
            "os.mkdir('@/folder')",
            "os.chmod('@/kept', 0o700); assert os.stat('@/kept').st_mode & 0o777 == 0o700",
            "os.utime('@/kept', (1, 1)); assert os.stat('@/kept').st_mtime == 1",
            "os.setxattr('@/kept', 'user.a', b'1'); assert os.listxattr('@/kept').count('user.a')",
        ]);
    }
}

#[test]
fn a_solution_has_shared_memory_of_its_own_where_the_system_has_user_namespaces() {
    for desk in desks(&[]) {
        if !desk.as_user("unshare").args(["-Urm", "true"]).status().is_ok_and(|it| it.success()) {
            continue;
        }
        let file = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
        lchown(file.path(), desk.user, desk.user).unwrap();
        let opens = format!("open({:?}, 'r+')", file.path());
        desk.assert_only_confinement_stops(&[&opens]);

        // The second case would fail if it found the file of the first.
        let leaves = format!("open('{}-left', 'x')", file.path().display());
        desk.write("leaves.py", &format!("{leaves}\nprint(sum(map(int, input().split())))"));
        desk.xtask("judge --data p leaves.py -j 1").exits(0);
    }
}

#[test]
fn a_solution_has_no_network() {
    for desk in desks(&[]) {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let _stream = UnixListener::bind(desk.scratch.path("stream")).unwrap();
        let _datagrams = UnixDatagram::bind(desk.scratch.path("datagrams")).unwrap();
        let name = desk.scratch.path("abstract");
        let address = SocketAddr::from_abstract_name(name.to_str().unwrap()).unwrap();
        let _abstract = UnixListener::bind_addr(&address).unwrap();
        let [tcp, udp] = [tcp.local_addr(), udp.local_addr()].map(|it| it.unwrap().port());
        desk.assert_only_confinement_stops(&[
            &format!("s.socket().connect(('127.0.0.1', {tcp}))"),
            &format!("s.socket(type=s.SOCK_DGRAM).sendto(b'hi', ('127.0.0.1', {udp}))"),
            "s.socket(s.AF_UNIX).connect('@/stream')",
            "s.socketpair(type=s.SOCK_DGRAM)[0].sendto(b'hi', '@/datagrams')",
            "s.socket(s.AF_UNIX).connect('\\0@/abstract')",
            // This is `io_uring_setup`, whose rings can open sockets. It is asked for an empty one.
            "assert not is_refused(libc.syscall(425, 0, None))",
        ]);
    }
}

#[test]
fn a_solution_reaches_no_other_process_and_has_no_privileges() {
    for desk in desks(&[]) {
        // It ends when its input is closed.
        let mut other = desk.as_user("cat").stdin(Stdio::piped()).spawn().unwrap();
        let id = other.id();
        let mut statements = vec![
            format!("open('/proc/{id}/environ').read()"),
            format!("os.readlink('/proc/{id}/cwd')"),
            format!("resource.prlimit({id}, resource.RLIMIT_CORE, (0, 0))"),
            format!("os.setpriority(os.PRIO_PROCESS, {id}, 19)"),
            format!("os.sched_setaffinity({id}, os.sched_getaffinity(0))"),
            "made = libc.shmget(0, 1, 0o600); assert made >= 0; libc.shmctl(made, 0, None)".into(),
            // This asks for the number of the thread's own keyring.
            format!("assert not is_refused(libc.syscall({}, 0, -1, 0))", libc::SYS_keyctl),
            "assert 'NoNewPrivs:\\t0' in open('/proc/self/status').read()".into(),
        ];
        let status = fs::read_to_string("/proc/self/status").unwrap();
        if desk.user.is_none() && !status.contains("CapPrm:\t0000000000000000") {
            statements.push(
                "assert 'CapPrm:\\t' + '0' * 16 not in open('/proc/self/status').read()".into(),
            );
        }
        let landlock = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        if landlock.scope(Scope::Signal).is_ok() {
            statements.push(format!("os.kill({id}, 0)"));
        }
        desk.assert_only_confinement_stops(&Vec::from_iter(statements.iter().map(String::as_str)));
        other.wait().unwrap();
    }
}

#[test]
fn a_solution_has_only_so_many_processes() {
    const FORKS: &str = r#"#include <stdio.h>
        #include <unistd.h>
        int main(void) {
            int count;
            scanf("%d", &count);
            while (--count) if (fork() == 0) return sleep(30);
            sleep(1);
            puts("ok");
        }"#;
    let cases = [("q/1.in", "256"), ("q/1.ans", "ok"), ("q/2.in", "300"), ("q/2.ans", "ok")];
    for desk in desks(&[&cases[..], &[("s/forks.c", FORKS)]].concat()) {
        let judge = "judge --data q --source s/forks.c --time-limit 20";
        desk.xtask(judge).exits(1).says("1 passed").says("RE  q/2").says("limit of 256 processes");
        desk.xtask(&format!("{judge} --unconfined")).exits(0);
    }
}

#[test]
fn a_compiler_reads_no_case_and_no_other_hand_in() {
    for desk in desks(&[("class/bo/three.h", "3")]) {
        for file in ["p/1.ans", "class/bo/three.h"] {
            let start = "#include <stdio.h>\nint main(void) { printf(\"%d\",";
            desk.write("class/ada/a.c", &format!("{start}\n#include \"@/{file}\"\n); }}"));
            let judge = "judge 1 --data p --source class/ada/a.c";
            desk.xtask(judge).exits(1).says("CE  p/1").says("it is confined");
            desk.xtask(&format!("{judge} --unconfined")).exits(0).lacks("it is confined");
        }
    }
}

#[test]
fn every_tool_is_confined() {
    let package = [
        ("k/problem.yaml", "type: scoring\nlimits: {time_limit: 9}"),
        ("k/data/testdata.yaml", "grading: custom"),
        ("k/data/secret/1.in", "1 2\n"),
        ("k/data/secret/1.ans", "3\n"),
        ("s/right.sh", ADD),
        ("built/run", "#!/bin/sh\n"),
    ];
    let solution = "--source s/right.sh";
    for desk in desks(&package) {
        desk.write("v/problem.toml", "validator = '../t/validator.sh'");
        desk.write("v/1.in", "1 2\n");
        desk.write("v/1.ans", "3\n");
        for (tool, work, command) in [
            ("t/checker.sh", "true", format!("judge --data p {solution} --checker t/checker.sh")),
            (
                "t/talks.sh",
                "echo 1 2",
                format!("judge --data p {solution} --interactor t/talks.sh"),
            ),
            // The user's command is not confined, but the interactor beside it still is.
            ("t/talks.sh", "true", "judge --data p --cmd true --interactor t/talks.sh".into()),
            ("t/validator.sh", "true", "verify --data v".into()),
            ("built/build", "true", format!("judge --data p {solution} --checker built")),
            ("k/graders/g.sh", "echo AC 1", "mark --data k s/right.sh".into()),
            (
                "t/gen.sh",
                "echo 1 2",
                format!(
                    "stress --data p {solution} --gen t/gen.sh --reference s/right.sh --seconds 1"
                ),
            ),
        ] {
            desk.write(tool, &format!("#!/bin/sh\ntouch @/trace; {work}"));
            desk.xtask(&command).exits(0);
            assert!(!desk.scratch.path("trace").exists(), "{command}");
            desk.xtask(&format!("{command} --unconfined")).exits(0);
            fs::remove_file(desk.scratch.path("trace")).expect(&command);
        }
    }
}

#[test]
fn a_build_script_can_make_programs_but_no_link_to_the_users_files() {
    for desk in desks(&[("t/made.c", "int main(void) { return 0; }")]) {
        let build = "#!/bin/sh -e\ngcc -o made made.c; ./made; ln -s made alias\n\
                     ln -s @/home/diary stolen; chmod 666 @/home/diary\n\
                     printf '#!/bin/sh\\n./alias && ! test -s stolen' > run; chmod 755 run";
        desk.write("t/build", build);
        let mode = || fs::metadata(desk.scratch.path("home/diary")).unwrap().mode() & 0o777;
        desk.xtask("judge --data p --cmd true --checker t").exits(0);
        assert_ne!(mode(), 0o666);
        desk.xtask("judge --data p --cmd true --checker t --unconfined").exits(1);
        assert_eq!(mode(), 0o666);
    }
}

#[test]
fn an_installation_is_open_wherever_it_lies_but_not_what_lies_beside_it() {
    let files = [("home/tool/lib/add.sh", ADD), ("home/tool/credentials", "private")];
    for desk in desks(&files) {
        desk.write("home/tool/bin/runner", "#!/bin/sh\nexec sh \"$1\"");
        desk.write("languages.toml", "[sh]\nextensions = ['sh']\nrun = 'runner {main}'");
        desk.write("s/a.sh", ". @/home/tool/lib/add.sh");
        desk.xtask("judge --data p --source s/a.sh").exits(0);
        desk.write("s/a.sh", &format!("cat @/home/tool/credentials >&2 && {{ {ADD}; }}"));
        desk.xtask("judge --data p --source s/a.sh").exits(1).says("it is confined");
        desk.xtask("judge --data p --source s/a.sh --unconfined").exits(0);
    }
}

#[test]
fn a_language_can_name_a_folder_to_read_and_the_cases_in_it_stay_closed() {
    for desk in desks(&[("words", "text")]) {
        desk.write("languages.toml", "[python]\nread = ['.']");
        let statements = ["open('@/words')", "open('@/tries/0.ans')", "open('@/home/diary')"];
        assert_eq!(desk.successes(&statements, ""), statements[..1]);
    }
}

#[test]
fn ordinary_programs_notice_nothing() {
    let python = "import multiprocessing as m, os, subprocess, tempfile, threading, mine\n\
        if __name__ == '__main__':\n\
        \x20   threading.Thread(target=abs, args=[1]).start()\n\
        \x20   with tempfile.TemporaryFile() as file: file.write(b'1')\n\
        \x20   open(os.path.expanduser('~/.history'), 'w').close()\n\
        \x20   line = subprocess.check_output(['cat', '/dev/stdin'])\n\
        \x20   with m.Pool(2) as pool: print(mine.total(pool.map(int, line.split())))\n";
    let java = "public class Main { public static void main(String[] a) throws Exception {
        java.nio.file.Files.createTempFile(null, null);
        new ProcessBuilder(\"true\").start().waitFor();
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(in.nextInt() + in.nextInt()); } }";
    let node = "const fs = require('fs'); fs.mkdtempSync(require('os').tmpdir() + '/a');
        process.memoryUsage(); require('child_process').execSync('true');
        const [a, b] = fs.readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);
        console.log(a + b);";
    let files = [("class/a.py", python), ("class/Main.java", java), ("class/a.js", node)];
    for desk in desks(&files) {
        for interpreter in ["python3", "pypy3"] {
            let mut ask = Command::new(interpreter);
            ask.env_clear().env("PATH", "/usr/bin:/bin").env("HOME", desk.scratch.path("home"));
            let packages = ask.args(["-m", "site", "--user-site"]).output().unwrap().stdout;
            desk.write(
                &format!("{}/mine.py", String::from_utf8(packages).unwrap().trim()),
                "total = sum",
            );
        }
        desk.write("class/a.pypy", python);
        desk.write("languages.toml", "[pypy]\nextensions = ['pypy']");
        desk.xtask("mark --data p class --time-limit 30").exits(0).says("4 accepted");
    }
}

#[test]
fn where_nothing_can_be_confined_mark_refuses_and_judge_says_so() {
    let scratch = Scratch::with(&[&SUMS[..], &[SHELL, ("s/a.sh", "echo 3")]].concat());
    let xtask =
        |args| Ran::from(scratch.command(args).env("XTASK_RUNNER", "unix").output().unwrap());
    xtask("mark --data p s").exits(2).says("cannot be confined here").says("add --unconfined");
    let ran = xtask("mark --data p s --unconfined").exits(0).lacks("cannot be confined");
    assert!(ran
        .stdout
        .lines()
        .any(|it| it.contains("xtask judge") && it.ends_with("--unconfined")));
    xtask("judge 1 --data p --source s/a.sh").exits(0).says("run as you, unconfined");
    xtask("judge 1 --data p --cmd 'echo 3'").exits(0).lacks("unconfined");
}
