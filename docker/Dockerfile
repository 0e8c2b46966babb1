# From the repository's root: docker build -f docker/Dockerfile -t spanwake .
ARG NODE=node:22.23.4-bookworm-slim

FROM ${NODE} AS build
WORKDIR /app
ENV XDG_CACHE_HOME=/app/cache
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build
RUN npm prune --omit=dev --ignore-scripts
RUN node dist/cli/main.js drift download
# The model's runtime comes with binaries for every platform.
RUN find node_modules/onnxruntime-node/bin -mindepth 3 -maxdepth 3 ! -path "*/linux/$(node -p process.arch)" -exec rm -r {} +
# The embedded engine is most of the size, so it gets a layer of its own.
RUN mv node_modules/@chdb engine

# For a ClickHouse server.
FROM ${NODE} AS collector
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build --chown=node:node /app/cache cache
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/dist dist
# A new volume takes its owner from the folder that it covers.
RUN ln -s /app/dist/cli/main.js /usr/local/bin/spanwake \
  && install -d -o node -g node /data /stack/spanwake /stack/clickhouse /stack/grafana
ENV XDG_CACHE_HOME=/app/cache SPANWAKE_DATA=/data SPANWAKE_HOST=0.0.0.0
USER 1000:1000
EXPOSE 4317 4318
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["node", "/app/dist/docker/health.js"]
ENTRYPOINT ["spanwake"]
CMD ["serve"]

# The default: with the embedded engine, so that it needs nothing else.
FROM collector AS standalone
COPY --from=build /app/engine node_modules/@chdb
VOLUME /data
EXPOSE 8123
