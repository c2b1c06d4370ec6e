# Untested: see docs/deployment.md.
FROM golang:1.26 AS build
WORKDIR /source
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -tags nomsgpack -ldflags '-s -w' -o /webagent ./cmd/webagent

FROM debian:bookworm-slim
RUN apt-get update \
	&& apt-get install -y --no-install-recommends ca-certificates chromium chromium-sandbox fonts-liberation tini \
	&& rm -rf /var/lib/apt/lists/* \
	&& useradd --create-home webagent \
	&& install -d -o webagent /data
COPY --from=build /webagent /usr/local/bin/
USER webagent
ENV WEBAGENT_HOME=/data
VOLUME /data
EXPOSE 8080
# tini reaps the processes that Chrome leaves behind.
ENTRYPOINT ["tini", "--", "webagent"]
CMD ["serve", "--addr", ":8080"]
