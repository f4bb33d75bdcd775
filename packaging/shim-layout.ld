/* Puts the code that an ordinary call runs in one place in the static shim.

   The kernel maps a program 64 KB at a time, as each part is first run. Left to the linker, that
   code is spread over the whole file, and mapping it takes a tenth of a call. A name that is
   missing here costs only speed. `perf record -e page-faults -c 1`, on a shim that is not
   stripped, shows which functions a call still runs elsewhere. */
SECTIONS {
  .text.usual : ALIGN(64K) {
    /* The C library's start-up. */
    *crt1.o(.text*) *crtbegin*.o(.text*) *unwind-dw2-fde*.o(.text*) *:libc-*.o(.text*)
    *:libc_*.o(.text*) *:init-*.o(.text*) *:ctype-info.o(.text*) *:*setjmp.o(.text*)
    *:sigjmp.o(.text*) *:dl-debug.o(.text*) *:dl-early*.o(.text*) *:dl-find*.o(.text*)
    *:dl-load.o(.text*) *:dl-lookup.o(.text*) *:dl-object.o(.text*) *:dl-origin.o(.text*)
    *:dl-reloc.o(.text*) *:dl-setup_hash.o(.text*) *:dl-support.o(.text*) *:dl-tls*.o(.text*)
    *:dl-tunables.o(.text*) *:elision-conf.o(.text*) *:pthread_mutex_conf.o(.text*)

    /* Its allocator, system calls and exit. */
    *:malloc.o(.text*) *:*brk.o(.text*) *:mprotect.o(.text*) *:errno-loc.o(.text*)
    *:getenv.o(.text*) *:getr*.o(.text*) *:signal.o(.text*) *:sigaction.o(.text*)
    *:canonicalize.o(.text*) *:readlink.o(.text*) *:read.o(.text*) *:write.o(.text*)
    *:close.o(.text*) *:syscall.o(.text*) *:clock_gettime.o(.text*) *:sched_yield.o(.text*)
    *:socket.o(.text*) *:connect.o(.text*) *:getsockopt.o(.text*) *:send.o(.text*) *:recv.o(.text*)
    *:pthread_mutex_*lock.o(.text*) *:genops.o(.text*) *:*exit.o(.text*)

    /* Its string functions: the code that picks a variant, and those for current processors. */
    *:mem???.o(.text*) *:mem????.o(.text*) *:rawmemchr.o(.text*) *:wmem???.o(.text*)
    *:wcs*len.o(.text*) *:st[rp][cdlsp]??.o(.text*) *:str[cnrp]???.o(.text*)
    *:str*case*[lp].o(.text*) *:strncase.o(.text*)
    *:strchrnul.o(.text*) *:strcspn-*.o(.text*)
    *:mem*-avx*[ems].o(.text.avx .text.evex512) *:memcmp-evex*.o(.text*) *:memset-evex*.o(.text*)
    *:str*len-avx2.o(.text*) *:str*chr-avx2.o(.text*) *:str*cmp-avx2.o(.text*)
    *:str*len-evex.o(.text*) *:str*chr-evex.o(.text*) *:str*cmp-evex.o(.text*)

    /* Our way from the event to the daemon's answer. */
    *(.text.main .text.*scout_hook_shim4main* .text.*relay6answer* .text.*10Connection*)
    *(.text.*polled_socket* .text.*scout_agents6sender* .text.*recognises* .text.*8Protocol*)
    *(.text.*project_directory* .text.*9variables* .text.*has_opted_in* .text.*Checkout*)
    *(.text.*scout_proto*socket* .text.*7Request* .text.*11Environment* .text.*interprocess*)

    /* What that uses of Rust's library. */
    *(.text.*___rust_*alloc* .text.*RawVecInner* .text.*6RawVech* .text.*5alloc3vec16Vec*extend*)
    *(.text.*5alloc6string* .text.*5alloc3fmt* .text.*into_owned* .text.*new_uninit_slice*)
    *(.text.*5FnMut8call_mut* .text.*PolymorphicIter* .text.*4core3fmt5write .text.*9Formatter*pad*)
    *(.text.*8LowerHex* .text.*from_utf8* .text.*Utf8Chunks* .text.*contained_in*)
    *(.text.*simd_contains* .text.*5slice6memchr* .text.*9StdinLock* .text.*9StdoutRaw*)
    *(.text.*BufReader* .text.*9write_all* .text.*drop_in_place*io..error..Error*)
    *(.text.*5error*4kind* .text.*3std4path* .text.*2fs*canonicalize .text.*2fs*metadata)
    *(.text.*try_statx* .text.*_var_os* .text.*6getenv* .text.*ARGV_INIT* .text.*4sync*once*)
    *(.text.*Timespec* .text.*Instant*)
  }
  .init : { KEEP(*(SORT_NONE(.init))) }
  .fini : { KEEP(*(SORT_NONE(.fini))) }
} INSERT AFTER .text;

/* Large tables that an ordinary call does not read. */
SECTIONS {
  .rodata.rare : {
    *:C-ctype.o(.rodata*) *:fpioconst.o(.rodata*)
    *(.rodata.*zmij* .rodata.*dec2flt* .rodata.*gimli*)
  }
} INSERT AFTER .eh_frame;
