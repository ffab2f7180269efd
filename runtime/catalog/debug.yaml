# Clocks, traps and profiler events.

- name: <register>
  each:
    register type meaning:
      - [clock, u32, The low half of the multiprocessor's cycle count]
      - [clock64, u64, The multiprocessor's cycle count]
      - [globaltimer, u64, The device's clock in nanoseconds]
  doc: <meaning>.
  signature: () -> <type>
  llvm: llvm.nvvm.read.ptx.sreg.<register>
  effects: [volatile]

- name: trap
  doc: Stops the launch with an error.
  signature: () -> !
  llvm: llvm.trap
  effects: [volatile]

- name: breakpoint
  doc: Stops in the debugger.
  signature: ()
  llvm: llvm.debugtrap
  effects: [volatile]

- name: prof_trigger_mask
  doc: Counts one for each of the profiler's 16 events whose bit is set.
  signature: "(const events: u16)"
  llvm: llvm.nvvm.pm.event.mask
  effects: [volatile]
