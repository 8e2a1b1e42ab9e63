# The config under which the hooks are timed: a monorepo of three components.
version: 1
components:
  web:
    path: apps/web
    needs: [shared]
    commands:
      setup: pnpm install --frozen-lockfile
      format: pnpm exec prettier --check .
      lint: pnpm run lint
      lint-file: pnpm exec eslint {file}
      typecheck: pnpm run typecheck
      build: pnpm run build
      test: {run: pnpm test, junit: reports/junit.xml, timeout: 300}
      test-changed: pnpm exec vitest related {files}
      e2e: {run: pnpm exec playwright test, stages: [ci]}
  shared:
    path: packages/shared
    commands:
      lint: pnpm run lint
      typecheck: pnpm run typecheck
      test: pnpm test
  api:
    path: services/api
    commands:
      setup: uv sync
      format: uv run ruff format --check
      lint: uv run ruff check
      lint-file: uv run ruff check {file}
      typecheck: uv run mypy .
      test: uv run pytest
rules:
  - id: contracts
    protect: [api/openapi.yaml, "db/migrations/**"]
    why: Clients and deployed databases depend on them.
    fix: Ask the user before changing a contract.
