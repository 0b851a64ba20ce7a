# Builds libroadseal with cargo, and installs it:
#
#   make -C crates/c install PREFIX=/opt/roadseal
#
# docs/c.md lists the variables. Installing runs cargo only if the library is out of date, so
# `make` can be followed by `sudo make install`.

PREFIX ?= /usr/local
LIBDIR = lib
CARGO ?= cargo
CARGO_PROFILE ?= release
CARGO_FLAGS ?= --locked -p roadseal-c
CBINDGEN ?= cbindgen
HEADER = include/roadseal.h

CARGO_TARGET_DIR ?= ../../target
built := $(CARGO_TARGET_DIR)/$(CARGO_BUILD_TARGET)/$(CARGO_PROFILE:dev=debug)
sources := $(shell find ../*/src -name '*.rs') $(wildcard ../*/Cargo.toml) build.rs ../../Cargo.lock
version := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../../Cargo.toml)
# build.rs gives the library this name.
soname := libroadseal.so.1

# The package files find the prefix from where they lie, so that it can be moved.
up := $(shell echo '$(LIBDIR)' | sed 's|[^/][^/]*|..|g')
fill := sed -e 's|@VERSION@|$(version)|' -e 's|@SONAME@|$(soname)|' -e 's|@UP@|$(up)|'
lib := $(DESTDIR)$(PREFIX)/$(LIBDIR)

.PHONY: all install header

all: $(built)/libroadseal_c.so

$(built)/libroadseal_c.so: $(sources)
	$(CARGO) build --profile $(CARGO_PROFILE) --target-dir '$(CARGO_TARGET_DIR)' \
	    $(CARGO_BUILD_TARGET:%=--target %) $(CARGO_FLAGS)
	touch -c '$@'

install: all
	install -d '$(DESTDIR)$(PREFIX)/include' '$(lib)/pkgconfig' '$(lib)/cmake/roadseal'
	install -m 644 include/roadseal.h '$(DESTDIR)$(PREFIX)/include'
	install -m 644 '$(built)/libroadseal_c.a' '$(lib)/libroadseal.a'
	install -m 755 '$(built)/libroadseal_c.so' '$(lib)/$(soname)'
	ln -sf $(soname) '$(lib)/libroadseal.so'
	umask 022 && $(fill) package/roadseal.pc.in >'$(lib)/pkgconfig/roadseal.pc'
	umask 022 && for name in roadseal-config.cmake roadseal-config-version.cmake; do \
	    $(fill) package/$$name.in >'$(lib)/cmake/roadseal/'$$name || exit; \
	done

header:
	$(CBINDGEN) --quiet --config cbindgen.toml --output '$(HEADER)' src/lib.rs

$(if $(filter /%,$(firstword $(PREFIX))),,$(error PREFIX must be an absolute path))
$(if $(filter-out /%,$(firstword $(DESTDIR))),$(error DESTDIR must be an absolute path))
$(if $(filter /% .%,$(LIBDIR)),$(error LIBDIR must be a path below PREFIX, such as lib64))
