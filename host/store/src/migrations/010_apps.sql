-- The running apps that questions have named, and the proxy's port for each.
CREATE TABLE apps (
    project    TEXT NOT NULL,
    host       TEXT NOT NULL,
    port       INTEGER NOT NULL,
    proxy_port INTEGER NOT NULL UNIQUE,
    -- The person pressed "Show this app".
    is_allowed INTEGER NOT NULL DEFAULT 0,
    used_at    INTEGER NOT NULL,
    PRIMARY KEY (project, host, port)
);
