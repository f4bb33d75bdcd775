/* Puts the code that judges a call in one place in the packages' daemon, apart from the HTTP client,
   the regular expressions and the like. Every call meets cold processor caches, and fewer pages mean
   fewer misses. A name that is missing here costs only speed. */
SECTIONS {
  .text.usual : ALIGN(64K) {
    /* The C library's allocator, memory functions and system calls. */
    *:malloc.o(.text*) *:mem*-avx*[ems].o(.text.avx .text.evex512) *:memcmp-*.o(.text*)
    *:memset-*.o(.text*) *:strlen-*.o(.text*) *:syscall.o(.text*) *:write.o(.text*)
    *:close.o(.text*) *:accept4.o(.text*) *:epoll_wait.o(.text*) *:clock_gettime.o(.text*)
    *:getsockopt.o(.text*)

    /* Rust's paths, text and hashing. */
    *(.text.*___rust_*alloc* .text.*RawVecInner* .text.*3std4path* .text.*4core3str*)
    *(.text.*4core3fmt* .text.*5alloc3fmt* .text.*5alloc6string* .text.*sip*)

    /* Our way from the request to the receipt. */
    *(.text.*scout_daemon*dispatch* .text.*scout_daemon*server* .text.*scout_daemon*handlers*)
    *(.text.*scout_daemon*hook* .text.*scout_daemon*guard* .text.*scout_daemon*session*)
    *(.text.*scout_daemon*recorder* .text.*scout_daemon*stamp* .text.*scout_daemon*file_cache*)
    *(.text.*scout_daemon*heads* .text.*scout_daemon*context* .text.*scout_daemon*identity*)
    *(.text.*scout_redact* .text.*scout_proto* .text.*scout_agents*claude*)
    *(.text.*scout_receipts*record* .text.*scout_receipts*journal*)
    *(.text.*scout_engine*syntax* .text.*scout_engine*shell* .text.*scout_engine*values*)
    *(.text.*scout_engine*judge* .text.*scout_engine*programs*)
  }
} INSERT AFTER .text;
