# On any other processor there is no tier, and the interpreter runs everything.
if host_machine.cpu_family() == 'x86_64'
  subdir('jit')
endif
