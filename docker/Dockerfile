FROM debian:12-slim AS build
WORKDIR /src
COPY scripts/lib scripts/lib
RUN bash -c 'source scripts/lib/common.sh && source scripts/lib/packages.sh \
    && install_packages "${build_packages[@]}" && echo "${runtime_packages[@]}" >/runtime-packages'
COPY . .
RUN scripts/build && cmake --install build/release --prefix /opt/sluice --strip

FROM debian:12-slim
COPY --from=build /runtime-packages /tmp/
RUN apt-get update \
    && xargs apt-get install --yes --no-install-recommends </tmp/runtime-packages \
    && rm -rf /var/lib/apt/lists/* /tmp/runtime-packages \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin sluice \
    && install --directory --owner=sluice --group=sluice --mode=700 /var/lib/sluice
COPY --from=build /opt/sluice /usr/local
ENV XDG_STATE_HOME=/var/lib
VOLUME /var/lib/sluice
USER 10001:10001
EXPOSE 8808
ENTRYPOINT ["sluice"]
CMD ["serve", "/etc/sluice/sluice.toml", "--listen", "0.0.0.0:8808"]
