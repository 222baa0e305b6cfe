# make            the shared and the static library, and the example, in build/
# make install    under PREFIX
# make test       needs mpifort, and `npm ci && npm run build` in the folder above
MPICC ?= mpicc
MPIFORT ?= mpifort
OBJCOPY ?= objcopy
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g

STRICT := -std=c11 -D_GNU_SOURCE -Wall -Wextra -Werror -pthread -Iinclude
LIBRARIES := -lmpi_mpifh -lhwloc -pthread
SHARED := build/libstrobe-monitor.so
STATIC := build/libstrobe-monitor.a
OBJECTS := $(patsubst %.c,build/%.o,$(wildcard src/*.c src/*/*.c))
LINK_SHARED := -Lbuild -lstrobe-monitor -Wl,-rpath,'$$ORIGIN/..'

.PHONY: all install test clean
all: $(SHARED) $(STATIC) build/examples/reorder

build/src/%.o: src/%.c
	@mkdir -p $(@D)
	$(MPICC) $(STRICT) $(CPPFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -fno-plt -MMD -MP -c $< -o $@

$(SHARED): $(OBJECTS)
	$(MPICC) $(LDFLAGS) -shared -Wl,-soname,$(@F) -Wl,--no-undefined $^ $(LIBRARIES) -o $@

# One object, so that the internal names can be kept from the program.
$(STATIC): $(OBJECTS)
	$(LD) -r $^ -o build/strobe-monitor.o
	$(OBJCOPY) --localize-hidden build/strobe-monitor.o
	$(AR) rcs $@ build/strobe-monitor.o

install: $(SHARED) $(STATIC)
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/lib" $^
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/include" include/strobe_monitor.h

clean:
	rm -rf build

build/examples/%: examples/%.c $(SHARED)
	@mkdir -p $(@D)
	$(MPICC) $(STRICT) $(CFLAGS) $< $(LINK_SHARED) -o $@

build/bench/%: bench/%.c
	@mkdir -p $(@D)
	$(MPICC) $(STRICT) $(CFLAGS) $< -o $@

-include $(OBJECTS:.o=.d)
include test/tests.mk
