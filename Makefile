# make lab       open the tour in JupyterLab      make test      run every test
# make install   install for this user            make lint      run linters and type checkers
# make dist      pack an archive in dist/         make soak      run the long soak
# make bench     measure speed and memory         make quick     run the quick tests, with no Python
# make shuffled  run the tests of order on an engine that shuffles its tables
# make spark, make postgres, make s3, make libreoffice, make quarto   test against that real program

PREFIX ?= $(HOME)/.local
SOAK_CELLS ?= 10000
ENV := $(CURDIR)/.env
IN_ENV := PATH="$(ENV)/bin:$$PATH" TABDAT_PYTHON="$(ENV)/bin/python"
EXTENSION := kernelspec/internal/labextension
WITHOUT_ENGINES := ./internal/... ./lang/... ./render/... ./runtime/result $(addprefix ./runtime/internal/,syntax expr plan stats workspace formats/...)
WEED = $(or $(TABDAT_WEED),$(shell command -v weed),.seaweedfs/bin/weed)
QUARTO_ENV = $(or $(TABDAT_QUARTO_ENV),.quarto-env)
SPARK_ENV = $(or $(TABDAT_SPARK_ENV),.spark-env)
GOLANGCI_LINT = $$(command -v golangci-lint || echo go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0)

.PHONY: build lab install uninstall dist env quick test shuffled spark libreoffice postgres s3 quarto soak bench bench-spark lint lint-r lint-lua extension

build:
	go build -o bin/tabdat ./cmd/tabdat

# In a container the only user is often root, for whom Jupyter would not start.
lab: build
	@if [ ! -x .env/bin/jupyter-lab ] && jupyter lab --version 2>/dev/null | grep -q '^[4-9]' && \
		"$${TABDAT_PYTHON:-python3}" -c 'import pyreadstat, xlrd' 2>/dev/null; then \
		bin/tabdat install --user; \
	else \
		environment/setup.sh lab && PATH="$(ENV)/bin:$$PATH" && bin/tabdat install --prefix .env; \
	fi && jupyter lab --allow-root $(LAB_FLAGS) notebooks/tour.ipynb

# The kernel is registered from the copy, so the clone can be deleted afterwards.
install: build
	mkdir -p "$(PREFIX)/bin"
	install bin/tabdat "$(PREFIX)/bin/tabdat"
	"$(PREFIX)/bin/tabdat" install

uninstall:
	"$(PREFIX)/bin/tabdat" uninstall
	rm "$(PREFIX)/bin/tabdat"

dist: build
	name=tabdat-$$(bin/tabdat --version | cut -d' ' -f2)-$$(go env GOOS)-$$(go env GOARCH) && \
	rm -rf dist/$$name && mkdir -p dist/$$name && \
	go build -ldflags='-s -w' -o dist/$$name/tabdat ./cmd/tabdat && \
	cp -R $(wildcard README.md LICENSE* NOTICE*) docs notebooks dist/$$name && \
	tar -C dist --exclude=.ipynb_checkpoints -czf dist/$$name.tar.gz $$name && rm -r dist/$$name && echo dist/$$name.tar.gz

env:
	@environment/setup.sh test

# Most of a test's time goes on linking DuckDB, so this links it once.
quick:
	go test -short $(WITHOUT_ENGINES)
	go test -short -run 'Transcripts|Reference' ./runtime/internal/commands

test: build env
	$(IN_ENV) go test -timeout 30m ./...
	$(IN_ENV) pytest

shuffled: env
	go build -tags shuffled -o bin/tabdat-shuffled ./cmd/tabdat
	$(IN_ENV) go test -tags shuffled -timeout 30m ./runtime/internal/agreement ./runtime/internal/commands/...

spark: build env $(SPARK_ENV)/bin/pyspark
	$(IN_ENV) environment/with-spark.sh $(SPARK_ENV) tests/spark.sh

bench-spark: build env $(SPARK_ENV)/bin/pyspark
	$(IN_ENV) TABDAT_SPARK_JAVA= TABDAT_SPARK_PARTITIONS=64 environment/with-spark.sh $(SPARK_ENV) python bench/cluster.py --spark-env $(SPARK_ENV) $(BENCH_FLAGS)

# Beside the server, it has PySpark's own client, with a kernel for the benchmark.
.spark-env/bin/pyspark:
	micromamba create --yes --quiet --prefix "$(CURDIR)/.spark-env" --override-channels -c conda-forge \
		python=3.12 pyspark=4.1 openjdk=17 grpcio grpcio-status googleapis-common-protos zstandard ipykernel matplotlib-base

libreoffice: env
	$(IN_ENV) go test -count 1 -tags libreoffice -run LibreOffice ./render/... ./runtime/internal/commands/...

# Debian keeps the server's programs off PATH.
postgres: env
	PATH="$$PATH:$(lastword $(wildcard /usr/lib/postgresql/*/bin))"; $(IN_ENV) go test -count 1 -tags postgres -run TestPostgres ./runtime/internal/commands/files

s3: env $(filter .seaweedfs/%,$(WEED))
	$(IN_ENV) TABDAT_WEED="$(abspath $(WEED))" go test -count 1 -tags s3 -run TestS3 ./runtime/internal/commands/files

.seaweedfs/bin/weed:
	micromamba create --yes --quiet --prefix "$(CURDIR)/.seaweedfs" --override-channels -c conda-forge seaweedfs

# conda-forge's Quarto works only with its environment activated.
quarto: build env $(QUARTO_ENV)/bin/quarto
	$(IN_ENV) TABDAT_QUARTO="micromamba run --prefix $(abspath $(QUARTO_ENV)) quarto" pytest -m quarto

.quarto-env/bin/quarto:
	micromamba create --yes --quiet --prefix "$(CURDIR)/.quarto-env" --override-channels -c conda-forge 'quarto>=1.9'

soak: env
	go build -race -o bin/tabdat-race ./cmd/tabdat
	$(IN_ENV) TABDAT_BINARY=bin/tabdat-race TABDAT_SOAK_CELLS=$(SOAK_CELLS) pytest -s tests/test_soak.py::test_soak

bench: build env
	for name in cleaning analysis kernel operations csv_load models spatial scaling loops browse; do $(IN_ENV) python bench/$$name.py || exit; done

lint: env $(EXTENSION)/node_modules
	! gofmt -l $$(git ls-files '*.go') | grep .
	go vet ./...
	go vet -tags shuffled ./runtime/internal/engine/installed
	$(IN_ENV) && $(GOLANGCI_LINT) run --build-tags libreoffice,postgres,s3,spark ./...
	$(IN_ENV) ruff check
	$(IN_ENV) ruff format --check
	$(IN_ENV) mypy bench
	$(IN_ENV) mypy --ignore-missing-imports internal/exports/nbconvert
	$(IN_ENV) mypy runtime/internal/engine/polars/worker
	$(IN_ENV) mypy $(addprefix runtime/internal/formats/,python statfile/reader xlsx/worker)
	$(IN_ENV) npm --prefix $(EXTENSION) run --silent lint

# The R scripts only make reference values, so nothing else needs R.
lint-r: .lintr-env/bin/Rscript
	$< -e 'found <- lintr::lint_dir("runtime/internal/commands/testdata/r"); print(found); quit(status = length(found) > 0)'

.lintr-env/bin/Rscript:
	micromamba create --yes --quiet --prefix "$(CURDIR)/.lintr-env" --override-channels -c conda-forge r-lintr

lint-lua:
	luacheck --quiet --std lua54 --max-line-length 160 --read-globals pandoc quarto --globals Div Meta -- internal/exports/quarto

# The bundle is committed. Run this after changing the extension's source.
extension: $(EXTENSION)/node_modules
	$(IN_ENV) npm --prefix $(EXTENSION) run --silent build

$(EXTENSION)/node_modules: $(EXTENSION)/package-lock.json | env
	$(IN_ENV) npm --prefix $(EXTENSION) ci --silent
	touch $@
