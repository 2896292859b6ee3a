//! What is commonly known of images and ports.

/// An image that keeps data, or that needs more than the usual memory.
pub struct Image {
    /// The last part of its repository, with spaces between the alternatives.
    names: &'static str,
    /// Where it listens.
    pub ports: &'static [u16],
    /// None of its ports is for the internet.
    pub is_data_store: bool,
    /// What it needs to start with its default settings, in MiB.
    pub memory: u64,
}

const fn store(names: &'static str, ports: &'static [u16], memory: u64) -> Image {
    Image { names, ports, is_data_store: true, memory }
}

const fn server(names: &'static str, ports: &'static [u16], memory: u64) -> Image {
    Image { names, ports, is_data_store: false, memory }
}

const POSTGRES: &str = "postgres postgis pgvector timescaledb";

const IMAGES: &[Image] = &[
    store(POSTGRES, &[5432], 0),
    store("postgresql pgbouncer", &[5432], 0),
    store("mysql mysql-server mariadb percona percona-server", &[3306], 1024),
    store("azure-sql-edge mssql/server mssql-server-linux", &[1433], 2048),
    store("redis redis-stack redis-stack-server redismod valkey keydb dragonfly", &[6379], 0),
    store("memcached", &[11211], 0),
    store("mongo mongodb mongodb-community-server", &[27017], 1024),
    store("couchdb", &[5984], 0),
    store("cassandra scylla", &[9042], 4096),
    store("cockroach", &[26257], 2048),
    store("clickhouse clickhouse-server", &[8123, 9000], 2048),
    store("elasticsearch opensearch", &[9200], 2048),
    store("logstash", &[], 2048),
    store("solr", &[8983], 1024),
    store("meilisearch", &[7700], 0),
    store("typesense", &[8108], 0),
    store("qdrant", &[6333, 6334], 0),
    store("weaviate", &[8080], 1024),
    store("chroma", &[8000], 0),
    store("dynamodb-local", &[8000], 0),
    store("neo4j", &[7474, 7687], 2048),
    store("influxdb", &[8086], 0),
    store("prometheus", &[9090], 0),
    store("minio", &[9000], 0),
    store("etcd", &[2379], 0),
    store("consul", &[8500], 0),
    store("vault openbao", &[8200], 0),
    store("zookeeper cp-zookeeper", &[2181], 1024),
    store("kafka cp-kafka redpanda", &[9092], 2048),
    store("rabbitmq", &[5672], 0),
    store("nats", &[4222], 0),
    store("eclipse-mosquitto", &[1883], 0),
    server("kibana opensearch-dashboards", &[5601], 1024),
    server("keycloak", &[8080], 1024),
    server("nginx httpd caddy wordpress", &[80], 0),
    server("grafana", &[3000], 0),
];

/// Data stores and brokers that users run under other images' names. Those that share a number with web servers are
/// not here.
const DATA_STORE_PORTS: [u16; 34] = [
    1433, 1521, 1883, 2181, 2379, 2380, 3306, 4222, 5432, 5433, 5671, 5672, 5984, 6333, 6334, 6379, 6380, 6432, 7474,
    7687, 8086, 8123, 8883, 8983, 9042, 9092, 9200, 9300, 11211, 26257, 26379, 27017, 29092, 33060,
];
/// Mail, directories, TLS, log shippers, debuggers, remote desktops, Docker and games.
const OTHER_PORTS: [u16; 31] = [
    21, 22, 25, 53, 110, 143, 389, 443, 445, 465, 587, 636, 993, 995, 1025, 2222, 2345, 2375, 2376, 3389, 5005, 5044,
    5858, 5900, 8443, 9003, 9229, 9230, 9443, 25565, 51820,
];
const GRPC_PORTS: [u16; 2] = [4317, 50051];

pub fn image(reference: &str) -> Option<&'static Image> {
    let repository = reference.split('@').next().unwrap_or_default();
    let repository =
        repository.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(repository, |(name, _)| name);
    let is_named = |name| repository.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
    IMAGES.iter().find(|image| image.names.split(' ').any(is_named))
}

/// Whether it starts as the official Postgres image does.
pub fn is_postgres(reference: &str) -> bool {
    image(reference).is_some_and(|image| image.names == POSTGRES)
}

pub fn is_data_store_port(port: u16) -> bool {
    DATA_STORE_PORTS.contains(&port)
}

/// Whether it is known for something other than plain HTTP.
pub fn is_other_port(port: u16) -> bool {
    OTHER_PORTS.contains(&port)
}

pub fn is_grpc_port(port: u16) -> bool {
    GRPC_PORTS.contains(&port)
}

/// The port of a URL that names none.
pub fn default_port(scheme: &str) -> Option<u16> {
    Some(match scheme.split('+').next().unwrap_or_default() {
        "http" | "ws" => 80,
        "https" | "wss" => 443,
        "postgres" | "postgresql" => 5432,
        "mysql" | "mysql2" | "mariadb" => 3306,
        "sqlserver" | "mssql" => 1433,
        "redis" | "rediss" => 6379,
        "mongodb" => 27017,
        "amqp" => 5672,
        "nats" => 4222,
        _ => return None,
    })
}

/// Whether images commonly keep their data in this folder.
pub fn is_data_folder(path: &str) -> bool {
    ["/data", "/var/lib", "/var/opt", "/bitnami", "/usr/share/elasticsearch/data"]
        .iter()
        .any(|folder| crate::source::path::is_within(path, folder))
}
