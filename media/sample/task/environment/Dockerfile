FROM debian:bookworm-slim

RUN if ! { command -v git && python3 -m pytest --version; } >/dev/null 2>&1; then \
      apt-get update && \
      apt-get install --yes --no-install-recommends git python3 python3-pytest && \
      rm -rf /var/lib/apt/lists/*; \
    fi

COPY lolbench-submit /usr/local/bin/
COPY pantry /workspace/pantry
WORKDIR /workspace/pantry

# Packaging can change modes and line endings, and drops a .gitignore.
RUN find . /usr/local/bin/lolbench-submit -type f -exec sed -i 's/\r$//' {} + -exec chmod 644 {} + && \
    chmod 755 /usr/local/bin/lolbench-submit && \
    printf '__pycache__/\n.pytest_cache/\n' >.gitignore && \
    git init --quiet --initial-branch=main && \
    git add --all && \
    git -c user.name=Pantry -c user.email=pantry@example.invalid commit --quiet --message='Pantry 1.0' && \
    useradd --create-home --shell /bin/bash agent && \
    chown -R agent:agent .

USER agent
