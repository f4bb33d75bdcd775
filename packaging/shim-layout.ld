/* Puts the code that an ordinary call runs in one place in the static shim.

   The kernel maps a program 64 KB at a time, when it is first run. Left to the linker, that code is spread over the
   whole file, and mapping it takes a tenth of a call. A name that is missing here costs only speed.
   `perf record -e page-faults -c 1` shows which functions a call first runs elsewhere. */
SECTIONS {
  .text.usual : {
    /* The C library's start-up, its allocator and its system calls. */
    *crt1.o(.text*) *crtbegin*.o(.text*) *unwind-dw2-fde*.o(.text*)
    *:libc-*.o(.text*) *:libc_*.o(.text*) *:*init-*.o(.text*) *:ctype-info.o(.text*) *:*jmp.o(.text*)
    *:dl-debug.o(.text*) *:dl-early*.o(.text*) *:dl-find*.o(.text*) *:dl-load.o(.text*) *:dl-origin.o(.text*)
    *:dl-reloc*.o(.text*) *:dl-support.o(.text*) *:dl-tls*.o(.text*) *:dl-tunables.o(.text*)
    *:elision-conf.o(.text*) *:pthread_mutex_*.o(.text*) *:genops.o(.text*) *:*exit.o(.text*)
    *:malloc.o(.text*) *:*brk.o(.text*) *:mprotect.o(.text*) *:get[ers]*.o(.text*) *:clock_gettime.o(.text*)
    *:sig*.o(.text*) *:canonicalize.o(.text*) *:read.o(.text*) *:readlink.o(.text*) *:write.o(.text*)
    *:close.o(.text*) *:syscall.o(.text*) *:socket.o(.text*) *:connect.o(.text*) *:send.o(.text*)
    *:recv.o(.text*) *:sched_yield.o(.text*)
    /* Its string functions: the code that picks a variant, and the variants for current processors. */
    *:mem???.o(.text*) *:mem????.o(.text*) *:rawmemchr.o(.text*) *:wmem???.o(.text*) *:wcs*len.o(.text*)
    *:st[rp]???.o(.text*) *:str????.o(.text*) *:str*case*[elp].o(.text*) *:strchrnul.o(.text*) *:strcspn-*.o(.text*)
    *:strncase.o(.text*)
    *:mem*-avx*[ems].o(.text.avx .text.evex512) *:mem*-evex*.o(.text*)
    *:str*len-avx2.o(.text*) *:str*chr-avx2.o(.text*) *:strncmp-avx2.o(.text*)
    *:str*len-evex.o(.text*) *:str*chr-evex.o(.text*) *:strncmp-evex.o(.text*)

    /* Our way from the event to the daemon's answer. */
    *(.text.main .text.*scout_hook_shim4main* .text.*relay6answer* .text.*Connection* .text.*polled_socket*)
    *(.text.*scout_agents6sender* .text.*recognises* .text.*adapter8Protocol* .text.*project_directory*)
    *(.text.*9variables* .text.*has_opted_in* .text.*Checkout* .text.*scout_proto*socket* .text.*scout_proto4wire*)
    *(.text.*11Environment* .text.*interprocess*)

    /* What that uses of Rust's library. */
    *(.text.*___rust_*alloc* .text.*raw_vec* .text.*5alloc3vec16Vec* .text.*5alloc6string* .text.*5alloc3fmt*)
    *(.text.*into_owned* .text.*new_uninit_slice* .text.*call_mut* .text.*PolymorphicIter*)
    *(.text.*4core3fmt5write .text.*9Formatter*pad* .text.*8LowerHex* .text.*4core3str* .text.*5slice6memchr*)
    *(.text.*3std2io5stdio* .text.*BufReader* .text.*9write_all* .text.*3std2io5error* .text.*3std4path*)
    *(.text.*3std3sys2fs* .text.*3std3env* .text.*3sys3env* .text.*3sys4args* .text.*once* .text.*4time*)
  }
} INSERT AFTER .text;

/* Large tables that an ordinary call does not read. */
SECTIONS {
  .rodata.rare : {
    *:C-ctype.o(.rodata*) *:fpioconst.o(.rodata*) *(.rodata.*zmij* .rodata.*dec2flt* .rodata.*gimli*)
  }
} INSERT AFTER .eh_frame;
