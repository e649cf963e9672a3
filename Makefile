# korpu decides what is up to date, since file times cannot see a changed option.
.DEFAULT_GOAL := help
# One korpu process uses every core already.
.NOTPARALLEL:

define HELP
make demo               all seven stages on data/sample, offline
make all LANG=az        from Wikipedia and dictionaries to a model and its report
make STAGE LANG=az      stop after fetch, clean-text, tokenize, dictionaries, train, align or evaluate
make paper [LANG=az]    the tables of Hakimi Parizi and Cook (2021)
make edeflip            the study of Abioye and Ge
make test, lint, bench
make clean [NAME=az-en] delete what korpu wrote, except downloads

LANG="az tr"  TARGET=en  NAME=az-en  WORK=data  METHODS="korpu hakimi"  THREADS=8  LAUNCH="srun -c 16"
CORPUS=az.txt  TARGET_CORPUS=en.txt  DICT="a.tsv b.txt"  TEST=test.tsv  ARGS="--dim 100"
More in docs/running.md.
endef

# Only the command line counts: LANG, NAME and WORK mean other things in the environment.
given = $(if $(filter command,$(origin $1)),$(value $1))
quoted = '$(subst ','\'',$1)'
option = $(if $(call given,$2),$(call quoted,$1=$(call given,$2)))
space := $(subst x, ,x)
each = $(foreach item,$(subst \$(space),<space>,$2),$(call quoted,$1$(subst <space>,$(space),$(item))))
unexport TARGET NAME WORK METHODS THREADS LAUNCH CORPUS TARGET_CORPUS DICT TEST ARGS

LANGUAGES := $(call given,LANG)
ifeq ($(origin LANG),command line)
# A shell started while LANG itself is being expanded sees the value that make was started with.
override LANG = $(shell printf %s "$$LANG")
export LANG
override LANG := $(LANG)
endif

DICT_IS_ONE_FILE = $(shell test -f $(call quoted,$(call given,DICT)) && echo yes)
OPTIONS = $(call option,--target,TARGET) $(call option,--name,NAME) $(call option,--work,WORK) \
	$(call option,--corpus,CORPUS) $(call option,--target-corpus,TARGET_CORPUS) $(call option,--test,TEST) \
	$(if $(DICT_IS_ONE_FILE),$(call option,--dict,DICT),$(call each,--dict=,$(call given,DICT))) \
	$(call each,--method=,$(call given,METHODS)) $(call option,--threads,THREADS) \
	$(call option,--launch,LAUNCH) $(call given,ARGS)

STAGES := fetch clean-text tokenize dictionaries train align evaluate
ifeq ($(LANGUAGES),)
$(foreach goal,$(filter all $(STAGES),$(MAKECMDGOALS)),$(error name a language, as in `make $(goal) LANG=az`))
else ifneq ($(filter clean,$(MAKECMDGOALS)),)
$(error `make clean-text LANG=az` runs stage 2; `make clean NAME=az-en` deletes one run)
endif

BIN := .venv/bin
KORPU := $(BIN)/python -m korpu
PYTHONS = $(or $(PYTHON),python3 python3.11 python3.12 python3.13 python3.14 python)

.PHONY: help all $(STAGES) demo paper edeflip test lint bench clean

help:
	@: $(info $(HELP))

all: evaluate

$(STAGES): .venv/has-test
	@$(KORPU) run $(call each,,$(LANGUAGES)) --until $(@:clean-text=clean) $(OPTIONS)

demo: .venv/has-test
	@$(KORPU) run az --name demo $(call option,--work,WORK) $(call option,--threads,THREADS) \
		--corpus data/sample/az.xml.bz2 --target-corpus data/sample/en.xml.bz2 \
		--dict data/sample/train.tsv --test data/sample/test.tsv \
		--dim 32 --epochs 5 --sample 0.01 $(call given,ARGS)
	@printf '\nThe sample is synthetic, so its scores are no results. The last word below is not in its corpus.\n'
	@$(KORPU) translate demo $(call option,--work,WORK) -k 3 şagird maşın cümlələr kitablarımızdan

paper edeflip: .venv/has-test
	@$(KORPU) $@ $(call each,,$(LANGUAGES)) $(OPTIONS)

test: .venv/has-test
	$(BIN)/python -m pytest $(call given,ARGS)

lint: .venv/has-lint
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy

bench: .venv/has-bench
	$(BIN)/python tests/benchmarks/run.py $(call given,ARGS)

clean: .venv/has-test
	@$(KORPU) clean $(call option,--work,WORK) $(if $(call given,NAME),$(call quoted,$(call given,NAME)))

.venv/has-%: pyproject.toml | $(BIN)/pip
	@echo "Installing korpu[$*] into .venv"
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@

$(BIN)/pip:
	@for python in $(PYTHONS); do \
		"$$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && exec "$$python" -m venv .venv; \
	done; \
	echo "korpu needs Python 3.11 or newer; install it, or name it with PYTHON=/path/to/python" >&2; exit 1
