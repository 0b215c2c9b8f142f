# awk -v build=HEX -v memory=BYTES -f instrument.awk linked.wat linked.wat > rules.wat
#
# Rewrites a game's rules, as wasm2wat prints them, so that every engine runs them alike:
#
# - Loops and calls burn fuel, and calls count their depth. Either running out is a trap.
# - The depth's global also says which of the game's functions is running.
# - A NaN gets the same bits on every processor before anything can see them.
# - longjmp() unwinds by a flag that is tested after each call.
# - No import is left, and the one export is `run` (see exchange.h).

BEGIN {
    NAME_SIZE = 48
    ONE_CALL = 2 ^ 19 # The lower bits number the function. 4,096 calls reach the sign bit.
    # A loop or a function costs its instructions, within limits: a long one seldom runs them all.
    MIN_COST = 8
    MAX_COST = 64
    NAN_OF["f32"] = "0x7fc00000"; SIGNED_NAN_OF["f32"] = "0xffc00000"
    NAN_OF["f64"] = "0x7ff8000000000000"; SIGNED_NAN_OF["f64"] = "0xfff8000000000000"
    own_count = 1
}

# The first pass finds the game's own functions, who calls whom, and what is imported.
NR == FNR {
    if ($1 == "(func") {
        current = $2
        if (current == "$rp_guest_stop") in_library = 1
        if (!in_library) { number[current] = own_count; own[own_count++] = current }
    } else if ($1 == "call") {
        callee = $2; sub(/\)$/, "", callee)
        if (!(callee in caller)) caller[callee] = current
    } else if ($1 == "(import" && $3 == "\"unwind\"") {
        unwinds = 1
    }
    next
}

/^  \(/ { finish_function() }

$1 == "(type" { signature = $0; sub(/^.*\(func ?/, "", signature); sub(/\)\)$/, "", signature)
                signatures[type_count++] = signature }
$1 == "(import" { replace_import(); next }
$1 == "(export" { next }
$1 == "(memory" { set_memory($3 * 65536); next }
$1 == "(global" && $2 == "$__stack_pointer" { stack_size = $6 + 0 }
$1 == "(data" && $2 == "$.rodata" { constants_end = $4 + bytes_in($0) }
$1 == "(func" { header = $0; current = $2; size = 0; locals = ""; next }
header != "" { if ($1 == "(local") locals = $0; else { sub(/^ +/, ""); body[++size] = $0 }; next }
$1 == "(module" { print; next }
{ if (held != "") print held; held = $0 }

END {
    if (failed) exit 1
    finish_function()
    sub(/\)$/, "", held) # The module's own parenthesis.
    print held
    printf "%s", replacements
    print_entry()
    print ")"
}

# One page more than MEMORY holds each call's arguments.
function set_memory(needed) {
    print "(memory " (memory / 65536 + 1) ")"
    if (needed < memory) return
    printf "error: the game's stack, variables and assets take %dK, and its MEMORY is %dK; %s\n",
           needed / 1024, memory / 1024,
           (needed < 15 * 2 ^ 20 ? "try MEMORY " (int(needed / 2 ^ 20) + 2) "M" : "the most is 16M") \
           > "/dev/stderr"
    failed = 1
}

function bytes_in(line) {
    sub(/^[^"]*"/, "", line); sub(/"\)+$/, "", line)
    gsub(/\\../, "x", line)
    return length(line)
}

function result_of(text) {
    return match(text, /\(result [if][0-9]+/) ? substr(text, RSTART + 8, 3) : ""
}

# A C++ name without its mangling.
function plain(name,    parts, count) {
    name = substr(name, 2)
    if (name !~ /^_Z/) { sub(/\.[0-9]+$/, "", name); return name }
    sub(/^_Z[A-Z]*/, "", name)
    while (match(name, /^[0-9]+/)) {
        count = substr(name, 1, RLENGTH) + 0
        parts = parts (parts == "" ? "" : "::") substr(name, RLENGTH + 1, count)
        name = substr(name, RLENGTH + count + 1)
    }
    return parts == "" ? name : parts
}

function replace_import(    name, id, signature, code, rest, count, words, i, via) {
    name = $3; gsub(/"/, "", name)
    id = $5
    signature = signatures[$7 + 0]
    if (name == "unwind") {
        code = "i32.const 1 global.set $rp.unwinding"
    } else if (name ~ /^invoke_/) {
        rest = signature; sub(/\(param i32/, "(param", rest)
        words = signature; sub(/\).*/, "", words)
        count = gsub(/[if](32|64)/, "", words)
        code = "(local $sp i32) global.get $__stack_pointer local.set $sp"
        for (i = 1; i < count; i++) code = code " local.get " i
        code = code " local.get 0 call_indirect " rest
        code = code " local.get $sp global.set $__stack_pointer i32.const 0 global.set $rp.unwinding"
    } else if ($2 ~ /^"wasi/ && name ~ /^(fd|path)_/) {
        code = "i32.const 8" # Bad file descriptor.
    } else {
        for (via = id; (via in caller) && !(caller[via] in number) && i++ < 99;) via = caller[via]
        printf "error: %s calls %s, which needs the system call %s. A sandboxed game has no " \
               "network, threads or sleep\n", (via in caller) ? plain(caller[via]) : "the game",
               plain(via), name > "/dev/stderr"
        failed = 1
    }
    replacements = replacements "(func " id " " signature " " code ")\n"
}

# Takes the cost from the top of the stack.
function burn() {
    return "local.set $rp.cost global.get $rp.fuel local.get $rp.cost i32.sub local.tee $rp.cost " \
           "global.set $rp.fuel local.get $rp.cost i32.const 0 i32.lt_s if unreachable end"
}

function charge(cost) {
    print "i32.const " (cost < MIN_COST ? MIN_COST : cost > MAX_COST ? MAX_COST : cost) " " burn()
}

# Arithmetic leaves a NaN's bits to the processor. A value that may only have been copied keeps its
# payload, which can be a union's or a script's data, and loses only the default NaN's sign.
function settle_nan(type, before,    value, bits) {
    if (before ~ /\.(load|const|convert_|reinterpret_)/) return
    value = "$rp." type
    bits = "i" substr(type, 2)
    print "local.tee " value " local.get " value " " type ".ne if"
    if (before !~ /^f..\.(add|sub|mul|div|sqrt|min|max|demote|promote|floor|ceil|trunc|nearest)/) {
        print bits ".const " NAN_OF[type] " " type ".reinterpret_" bits " local.get " value
        print "local.get " value " " bits ".reinterpret_" type " " bits ".const " SIGNED_NAN_OF[type]
        print bits ".eq select"
    } else {
        print type ".const nan"
    }
    print "local.set " value " end local.get " value
}

function finish_function(    i, depth, loop_at, cost, calls, line, id, result) {
    if (header == "") return
    if (size) sub(/\)$/, "", body[size]); else if (locals != "") sub(/\)$/, "", locals)
    else sub(/\)$/, "", header)

    loop_at[depth = 0] = 0
    for (i = 1; i <= size; i++) {
        cost[loop_at[depth]]++
        if (body[i] ~ /^loop/) loop_at[++depth] = i
        else if (body[i] ~ /^(block|if)/) { depth++; loop_at[depth] = loop_at[depth - 1] }
        else if (body[i] ~ /^end/) depth--
        else if (body[i] ~ /^call/) calls = 1
    }

    print header "\n" locals
    print "(local $rp.f32 f32) (local $rp.f64 f64) (local $rp.cost i32) (local $rp.size i32)"
    print "(local $rp.caller i32)"
    id = (current in number) ? number[current] % ONE_CALL : 0
    if (calls) {
        print "global.get $rp.frame"
        if (id) print "i32.const " (-ONE_CALL) " i32.and"
        print "i32.const " (ONE_CALL + id) " i32.add local.tee $rp.caller global.set $rp.frame"
        print "local.get $rp.caller i32.const 0 i32.lt_s if unreachable end"
        charge(cost[0])
    } else if (id) {
        print "i32.const " id " global.set $rp.frame"
    }
    result = result_of(header)
    for (i = 1; i <= size; i++) {
        line = body[i]
        if (line ~ /^f(32|64)\.(store|copysign)/) settle_nan(substr(line, 1, 3), body[i - 1])
        else if (line ~ /^i(32|64)\.reinterpret/) settle_nan("f" substr(line, 2, 2), body[i - 1])
        else if (line ~ /^memory\.(copy|fill)/) {
            print "local.tee $rp.size local.get $rp.size i32.const 2 i32.shr_u " burn()
        }
        print (line ~ /^memory\.grow/ ? "drop i32.const -1" : line)
        if (line ~ /^loop/) charge(cost[i])
        if (line !~ /^call/) continue
        print "local.get $rp.caller global.set $rp.frame"
        if (unwinds) print "global.get $rp.unwinding if " (result ? result ".const 0" : "") " return end"
    }
    print ")"
    header = ""
}

function print_entry(    i, name, state_start) {
    print "(global $rp.fuel (mut i32) (i32.const 0)) (global $rp.frame (mut i32) (i32.const 0))"
    print "(global $rp.unwinding (mut i32) (i32.const 0))"
    print "(data $rp.names"
    for (i = 0; i < own_count; i++) {
        name = i ? substr(plain(own[i]), 1, NAME_SIZE - 1) : ""
        gsub(/[^A-Za-z0-9_:]/, "_", name)
        printf "\"%-" NAME_SIZE "s\"\n", name
    }
    print ")"

    state_start = constants_end > stack_size ? constants_end - constants_end % 65536 : stack_size
    print "(export \"memory\" (memory 0))"
    print "(func $rp.run (export \"run\") (param $entry i32) (param $argument i32)"
    print "local.get $entry i32.eqz if"
    print "  local.get $argument i64.const 0x" build " i64.store"
    print "  local.get $argument i32.const " state_start " i32.store offset=8"
    print "  local.get $argument i32.const " stack_size " i32.store offset=12"
    print "  local.get $argument global.get $rp.fuel i32.store offset=16"
    print "  local.get $argument global.get $rp.frame i32.store offset=20"
    print "  local.get $argument i32.const 24 i32.add"
    print "  global.get $rp.frame i32.const " (ONE_CALL - 1) " i32.and i32.const " NAME_SIZE " i32.mul"
    print "  i32.const " NAME_SIZE " memory.init $rp.names return"
    print "end"
    print "i32.const " stack_size " global.set $__stack_pointer"
    print "local.get $argument global.set $rp.fuel"
    print "i32.const 0 global.set $rp.frame i32.const 0 global.set $rp.unwinding"
    print "local.get $entry call $rp_guest_call"
    print "global.get $rp.unwinding if unreachable end)"
}
