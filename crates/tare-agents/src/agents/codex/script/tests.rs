use super::*;

const RUN: &str = r#"await tools.exec_command({cmd: "make"})"#;

/// `$` stands for a call that runs `make`.
fn lines_of(script: &str) -> Option<String> {
    lines(&script.replace("($", &format!("({RUN}")).replace("= $", &format!("= {RUN}")))
}

#[test]
fn the_usual_ways_to_print_an_output_are_known() {
    for script in [
        "text($)",
        "text(($).output);",
        "// @exec: {\"yield_time_ms\": 9}\r\nconst r = $;\r\ntext(r.output) /* all */",
        "let r = $\ntext(r)",
        "var r = $; text(JSON.stringify(r, null, 2))",
        "const {output, exit_code: code} = $; text(code); text(output.trim())",
        "const r = $; text(`exit ${r.exit_code}\\n${r.output}`)",
        "const r = $; text('exit ' + r.exit_code + '\\n' + r['output'])",
        "const r = $; text({status: r.exit_code, out: r?.output ?? '(none)'})",
        "const r = $; if (r.exit_code !== 0) { text(r.output) } else text('fine')",
        "const r = $; text(r.exit_code ? r.output : 'fine')",
        "const r = $; if (r.output) text(r.output); if (r.session_id) store('id', r.session_id)",
        "try { text($) } catch (error) { text(error.message) } finally { exit() }",
        "tools.exec_command({'cmd': 'make', tty: false,}).then(text)",
        "const cmd = `ma${'ke'}`; text(await tools.exec_command({workdir: '/a', cmd}))",
    ] {
        assert_eq!(lines_of(script).as_deref(), Some("make"), "{script}");
    }
}

#[test]
fn commands_that_run_side_by_side_or_in_a_loop_are_known() {
    let both = "[tools.exec_command({cmd: 'make'}), tools.exec_command({cmd: 'ls'}),]";
    for script in [
        "const [a, b] = await Promise.all(BOTH); text(a.output); text(b.output)",
        "(await Promise.all(BOTH)).forEach(text)",
        "text((await Promise.all(BOTH)).map(r => r.output).join('\\n--\\n'))",
        "for (const r of await Promise.allSettled(BOTH))
            text(r.status === 'fulfilled' ? r.value.output : String(r.reason))",
        "const all = await Promise.allSettled(BOTH);
            for (let i = 0; i < all.length; i++) { text({i, ...all[i]}) }",
        "for (const [i, r] of (await Promise.all(BOTH)).entries()) text(`${i + 1}: ${r.output}`)",
        "for (const cmd of ['make', 'ls']) text(await tools.exec_command({cmd}))",
        "const jobs = [{name: 'a', cmd: 'make'}, {cmd: 'ls', name: 'b'}];
            text(await Promise.all(jobs.map(async ({name, cmd}) => {
                const r = await tools.exec_command({cmd}); return [name, r.output] })))",
    ] {
        assert_eq!(lines(&script.replace("BOTH", both)).as_deref(), Some("make\nls"), "{script}");
    }
}

#[test]
fn any_other_use_of_an_output_is_parsing() {
    for rest in [
        "text(r.output.split('... ok').length)",
        "text(r.output.length)",
        "text(r.output.slice(-200))",
        "text(r.output[0])",
        "text(JSON.parse(r.output))",
        "text(/ok/.test(r.output))",
        "text(+r.output)",
        "text(r.output === 'ok')",
        "text(r.original_token_count > 9)",
        "text(JSON.stringify(r).length)",
        "text(`${r.output}`.trim().length)",
        "text([r.output].join('').length)",
        "text(({...r}).output.length)",
        "text(r[load('key')].length)",
        "text((r.exit_code ? 'a' : r.output).length)",
        "text((r.exit_code ? {a: 1} : r).output.length)",
        "text([0, , r.output][2].length)",
        "const [, b] = [0, r.output]; text(b.length)",
        "const [first] = r.output; text(first)",
        "const {output: {length}} = r; text(length)",
        "const {exit_code, ...rest} = r; text(rest.output.length)",
        "for (const c of r.output) text(c)",
        "for (const o of [1, r.output]) text(o.length)",
        "const o = r.output; for (; o; ) exit()",
        "if (r.output) text('dirty')",
        "if (r.output.includes('ok')) text(r.output.includes('ok'))",
        "text(r.output ? 'dirty' : 'clean')",
        "r.output || await tools.apply_patch('p')",
        "store('log', r)",
        "await tools.apply_patch(r.output)",
        "await tools.exec_command({cmd: 'wc ' + r.output})",
        "await tools.exec_command({cmd: 'ls', workdir: r.output})",
        "await tools.write_stdin({session_id: 1, chars: r.output})",
        "let o = 0; while (o < 2) { text(o.length); o = r.output }",
        "var o = 0; { var o = r.output } text(o.length)",
        "const box = {}; box.o = r.output; text(box.o.length)",
        "const text = o => store('n', o.length); text(r.output)",
        "text(r.output); function text(o) { store('n', o.length) }",
        "[r].map((_, i, all) => text(all[0].output.length))",
        "eval('text(r.output.length)')",
        "text(r.output",
    ] {
        assert_eq!(Script::read(&format!("const r = {RUN}; {rest}")), None, "{rest}");
    }
}

#[test]
fn a_line_is_read_as_javascript_reads_it() {
    for (literal, line) in [
        (
            r#""echo \"a\"\n\x41\u0042\u{43}\
\d""#,
            "echo \"a\"\nABCd",
        ),
        (r"'grep \'é\' \\'", r"grep 'é' \"),
        ("`echo \\${a}\nls`", "echo ${a}\nls"),
        (r"String.raw`grep '\d\n'`", r"grep '\d\n'"),
        ("['cd a', 'make'].join(' && ')", "cd a && make"),
    ] {
        let script = format!("text(await tools.exec_command({{cmd: {literal}}}))");
        assert_eq!(lines(&script).as_deref(), Some(line), "{literal}");
    }
    assert_eq!(Script::read("text(await tools.exec_command({cmd: load('line')}))"), None);
}

#[test]
fn a_result_with_more_than_the_commands_output_has_no_lines() {
    let polling = format!(
        "let r = {RUN}; text(r.output);
        while (r.session_id) {{ r = await tools.write_stdin({{session_id: r.session_id}}); text(r) }}"
    );
    for script in [polling, format!("text(await tools.apply_patch('p')); text({RUN})")] {
        assert_eq!(Script::read(&script).unwrap().commands.len(), 1, "{script}");
        assert_eq!(lines(&script), None, "{script}");
    }
    assert_eq!(lines("text(1)"), None);
}

#[test]
fn a_script_past_a_limit_is_not_followed() {
    let doubling: String = (0..64).map(|n| format!("const a{} = [a{n}, a{n}];", n + 1)).collect();
    for script in [
        format!("text({}1{})", "[".repeat(20_000), "]".repeat(20_000)),
        format!("const {}a{} = 1", "[".repeat(20_000), "]".repeat(20_000)),
        format!("{}{}", "{".repeat(20_000), "}".repeat(20_000)),
        format!("const a0 = 1; {doubling}"),
        format!("text({RUN});").repeat(257),
        format!("text(1) //{}", "a".repeat(syntax::MAX_BYTES)),
    ] {
        assert_eq!(Script::read(&script), None);
    }
}
