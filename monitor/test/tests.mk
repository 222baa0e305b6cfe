LINKED := $(addprefix build/test/,sends threads collectives)
BINDINGS := $(addprefix build/test/bindings-,MPIF_H MPI MPI_F08)
PROGRAMS := $(addprefix build/test/,halo3d multigrid transpose)
TESTS := $(LINKED) $(BINDINGS) $(PROGRAMS) $(addprefix build/test/,api mapping unseen wavefront)

test: all $(TESTS)
	cd .. && npx --no-install vitest run --config monitor/test/vitest.config.ts

$(TESTS): | build/test
build/test:
	mkdir -p $@

$(LINKED): build/test/%: test/%.c test/expect.h test/watch.h $(SHARED)
	$(MPICC) $(STRICT) $(CFLAGS) $< $(LINK_SHARED) -o $@

build/test/api: test/api.c test/expect.h $(STATIC)
	$(MPICC) $(STRICT) $(CFLAGS) $< $(STATIC) $(LIBRARIES) -o $@

build/test/mapping: test/mapping.c test/expect.h build/src/support.o $(filter build/src/placement/%,$(OBJECTS))
	$(MPICC) $(STRICT) $(CFLAGS) $(filter-out %.h,$^) -o $@

# The rest know nothing of the library.
build/test/unseen: test/unseen.c
	$(MPICC) $(STRICT) $(CFLAGS) $< -o $@

# mpif.h declares no interfaces, so gfortran warns that a call gets buffers of different types.
$(BINDINGS): build/test/bindings-%: test/bindings.F90
	$(MPIFORT) -DUSE_$* -fallow-argument-mismatch -w $< -o $@

build/test/wavefront: test/programs/wavefront/wavefront.f90
	$(MPIFORT) -O2 -J build/test $< -o $@

.SECONDEXPANSION:
$(PROGRAMS): build/test/%: $$(wildcard test/programs/$$*/*.c)
	$(MPICC) -O2 $^ -lm -o $@
