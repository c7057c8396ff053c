# Upgrades each .ll and .bc file under SRC to the same path under OUT. For GNU Make.
#
#   make -j8 SRC=old OUT=new FLAGS='--llvm 14'
#
# With -k, Make goes on after a file that fails. The output of a deleted input stays until you delete it.

SRC = old
OUT = new
WYRM = wyrm
FLAGS =

src := $(SRC:/=)
out := $(OUT:/=)

ifeq ($(wildcard $(src)/.),)
  $(error SRC must be a folder, and $(SRC) is not)
endif
ifneq ($(filter $(abspath $(src))/%,$(abspath $(out))/),)
  $(error OUT must be outside SRC)
endif

# Make splits names at spaces, and hands them to a shell. `wyrm upgrade --out-dir` takes any name.
find := LC_ALL=C find $(src)/ -type f \( -name '*.ll' -o -name '*.bc' \)
odd := $(shell $(find) -path '*[!A-Za-z0-9_./+@-]*' -print -quit)
ifneq ($(odd),)
  $(error Make cannot take the name $(odd))
endif

.PHONY: all always
all: $(patsubst $(src)/%,$(out)/%,$(shell $(find)))

$(out)/%: $(src)/% $(out)/.settings
	@mkdir -p $(@D)
	$(strip $(WYRM) upgrade $(FLAGS) $< -o $@)

# This file changes only with the version or the flags, and then every output is out of date.
$(out)/.settings: always
	@mkdir -p $(@D)
	@settings="$$($(WYRM) --version) $(FLAGS)" && { echo "$$settings" | cmp -s - $@ || echo "$$settings" > $@; }
