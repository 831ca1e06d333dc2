//! The quiet rules of Kbuild and Automake, which print a verb and a file in place of each command.

use super::make;
use crate::tools::{Tool, Turn};

pub(super) static TOOL: Tool = Tool {
    name: "kbuild",
    summary: "The steps of Kbuild's and Automake's quiet rules",
    commands: &["make", "gmake"],
    signatures: &["  CC  ", "  CXX  ", "  CC [M]  ", "  HOSTCC  "],
    // A step would part the diagnostics around it.
    turn: Turn::First,
    filter: |lines, context| make::cut_commands(lines, context, is_step),
    ..Tool::USUAL
};

/// `INSTALL` is not here, since where a file went is what an installation has to tell.
const VERBS: &str = "AR AS ASN.1 BTF CALL CC CCLD CHK CHKSHA1 CPUSTR CXX CXXLD DESCEND DTC EXPORTS \
    GEN GZIP HDRINST HOSTCC HOSTCXX HOSTLD KSYMS LD LDS LEX MKCAP MKDIR MKELF MKPIGGY MODPOST NM \
    OBJCOPY POLICY RELOCS RUSTC SIGN SORTTAB STRIP SYNC SYSHDR SYSMAP SYSTBL UPD VDSO VDSO2C WRAP YACC";

/// `  CC      init/main.o`, or `  CC [M]  fs/fat/dir.o` in a module.
fn is_step(text: &str) -> bool {
    let Some((verb, rest)) = text.strip_prefix("  ").and_then(|text| text.split_once(' ')) else {
        return false;
    };
    let target = rest.strip_prefix("[M] ").unwrap_or(rest).trim_ascii_start();
    !target.is_empty() && !target.contains(' ') && VERBS.split(' ').any(|known| known == verb)
}
