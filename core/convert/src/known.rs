//! What is commonly known of images and ports.

use std::net::IpAddr;
use std::sync::LazyLock;

use foldhash::HashMap;

/// An image that keeps data, or that needs more than the usual memory.
pub struct Image {
    /// The last part or two of its repository, with spaces between the alternatives.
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

const POSTGRES: &str = "postgres postgis pgvector pgvecto-rs citus timescaledb";
const MYSQL: &str = "mysql mysql-server mariadb percona percona-server";
const MONGO: &str = "mongo mongodb mongodb-community-server";

const IMAGES: &[Image] = &[
    store(POSTGRES, &[5432], 0),
    store("postgresql pgbouncer timescaledb-ha", &[5432], 0),
    store(MYSQL, &[3306], 1024),
    store("azure-sql-edge mssql/server mssql-server-linux", &[1433], 2048),
    store("redis redis-stack redis-stack-server redismod valkey keydb dragonfly", &[6379], 0),
    store("memcached", &[11211], 0),
    store(MONGO, &[27017], 1024),
    store("couchdb", &[5984], 0),
    store("cassandra scylla", &[9042], 4096),
    store("cockroach", &[26257], 2048),
    store("clickhouse clickhouse-server", &[8123, 9000], 2048),
    store("elasticsearch opensearch", &[9200, 9300], 2048),
    store("logstash couchbase couchbase/server milvus", &[], 2048),
    store("solr", &[8983], 1024),
    store("meilisearch", &[7700], 0),
    store("typesense", &[8108], 0),
    store("qdrant", &[6333, 6334], 0),
    store("weaviate", &[8080], 1024),
    store("chroma dynamodb-local surrealdb", &[8000], 0),
    store("arangodb", &[8529], 1024),
    store("neo4j", &[7474, 7687], 2048),
    store("influxdb", &[8086], 0),
    store("prometheus", &[9090], 0),
    store("victoria-metrics", &[8428], 0),
    store("loki", &[3100], 0),
    store("minio", &[9000], 0),
    store("registry", &[5000], 0),
    store("localstack", &[4566], 1024),
    store("etcd", &[2379], 0),
    store("consul", &[8500], 0),
    store("vault openbao", &[8200], 0),
    store("zookeeper cp-zookeeper", &[2181], 1024),
    store("kafka cp-kafka cp-server redpanda", &[9092], 2048),
    store("rabbitmq", &[5672], 0),
    store("nats", &[4222], 0),
    store("eclipse-mosquitto", &[1883], 0),
    store(
        "activemq artemis azurite emqx ferretdb garage mimir pulsar questdb rethinkdb seaweedfs tempo tidb yugabyte",
        &[],
        0,
    ),
    server("kibana opensearch-dashboards", &[5601], 1024),
    server("keycloak", &[8080], 1024),
    server("nginx httpd caddy", &[80], 0),
    server("grafana", &[3000], 0),
];

/// Data stores and brokers that users run under other images' names. Those that share a number with web servers are
/// not here.
const DATA_STORE_PORTS: &[u16] = &[
    1433, 1521, 1883, 2181, 2379, 2380, 3306, 4222, 5432, 5433, 5671, 5672, 5984, 6333, 6334, 6379, 6380, 6432, 7474,
    7687, 8086, 8123, 8529, 8883, 8983, 9042, 9092, 9200, 9300, 11211, 15672, 26257, 26379, 27017, 28015, 29092, 33060,
    61616,
];
/// Mail, directories, log shippers, debuggers, remote desktops, Docker, Temporal and games.
const OTHER_PORTS: &[u16] = &[
    21, 22, 25, 53, 110, 143, 389, 445, 465, 587, 636, 993, 995, 1025, 2222, 2345, 2375, 2376, 3389, 5005, 5044, 5858,
    5900, 7233, 9003, 9229, 9230, 25565, 51820,
];
/// In the name of an image, these can mean nothing else.
const STORE_WORDS: &str = "postgres postgresql postgis timescaledb mysql mariadb mssql redis valkey memcached mongo \
    mongodb cassandra clickhouse elasticsearch opensearch influxdb neo4j minio etcd zookeeper kafka rabbitmq activemq";
const WEB_PORTS: [u16; 5] = [80, 3000, 5000, 8000, 8080];
const TLS_PORTS: [u16; 3] = [443, 8443, 9443];
const GRPC_PORTS: [u16; 2] = [4317, 50051];
/// How the names of ports start that are not for browsers.
const OTHER_NAMES: &str =
    "postgres mysql redis mongo amqp kafka mqtt ssh smtp ldap dns ftp metrics monitoring debug jmx";

/// Its repository and its tag.
fn split(reference: &str) -> (&str, &str) {
    let named = reference.split('@').next().unwrap_or_default();
    named.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((named, ""))
}

pub fn image(reference: &str) -> Option<&'static Image> {
    static BY_NAME: LazyLock<HashMap<&str, &Image>> = LazyLock::new(|| {
        IMAGES.iter().flat_map(|image| image.names.split(' ').map(move |name| (name, image))).collect()
    });
    let repository = split(reference).0;
    let starts = repository.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
    starts.take(2).find_map(|start| BY_NAME.get(&repository[start..])).copied()
}

/// Its variants and consoles count too, such as `redis-cluster` and `mongo-express`.
pub fn is_data_store(reference: &str) -> bool {
    let mut words = split(reference).0.rsplit('/').next().unwrap_or_default().split(['-', '_']);
    image(reference).is_some_and(|image| image.is_data_store)
        || words.any(|word| STORE_WORDS.split(' ').any(|known| known == word))
}

/// PHP's FastCGI server, which speaks no HTTP.
pub fn is_fast_cgi(reference: &str) -> bool {
    reference.contains("fpm")
}

/// Where a database's image has Docker keep its data, though no volume is named.
pub fn data_folder(reference: &str) -> Option<&'static str> {
    let (repository, tag) = split(reference);
    let major = tag
        .trim_start_matches("pg")
        .split(|c: char| !c.is_ascii_digit())
        .next()
        .and_then(|major| major.parse::<u32>().ok());
    match image(reference).filter(|_| !repository.contains("bitnami"))?.names {
        POSTGRES if repository.ends_with("postgres") && major.is_none_or(|major| major >= 18) => {
            Some("/var/lib/postgresql")
        }
        POSTGRES => Some(POSTGRES_FOLDER),
        MYSQL => Some("/var/lib/mysql"),
        MONGO => Some("/data/db"),
        _ => None,
    }
}

/// Before version 18.
pub const POSTGRES_FOLDER: &str = "/var/lib/postgresql/data";

pub fn is_data_store_port(port: u16) -> bool {
    DATA_STORE_PORTS.contains(&port)
}

/// Whether it is known for something other than HTTP and HTTPS.
pub fn is_other_port(port: u16) -> bool {
    OTHER_PORTS.contains(&port)
}

pub fn is_other_port_name(name: &str) -> bool {
    OTHER_NAMES.split(' ').any(|start| name.split('-').any(|word| word.starts_with(start)))
}

pub fn is_web_port(port: u16) -> bool {
    WEB_PORTS.contains(&port)
}

pub fn is_tls_port(port: u16) -> bool {
    TLS_PORTS.contains(&port)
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

/// Whether only a private network has names that end like this.
pub fn is_private_name(host: &str) -> bool {
    !host.contains('.')
        || [".internal", ".local", ".localhost", ".lan", ".test", ".home.arpa"]
            .iter()
            .any(|ending| host.ends_with(ending))
}

/// Whether this address, or this range, is not on the internet.
pub fn is_private_address(text: &str) -> bool {
    match text.split('/').next().unwrap_or_default().parse().map(|address: IpAddr| address.to_canonical()) {
        // Tailscale and carriers use 100.64.0.0/10.
        Ok(IpAddr::V4(address)) => {
            address.is_private() || address.is_link_local() || matches!(address.octets(), [100, 64..128, ..])
        }
        Ok(IpAddr::V6(address)) => address.is_unique_local() || address.is_unicast_link_local(),
        Err(_) => false,
    }
}

/// Whether one of the space-separated words is anywhere in the text, in either case.
pub fn has_one_of(text: &str, words: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    words.split(' ').any(|word| lower.contains(word))
}
