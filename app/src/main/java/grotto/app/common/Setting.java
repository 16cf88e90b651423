package grotto.app.common;

import java.util.Locale;

/** Every key that the configuration file may hold. Any other key is an error. */
public enum Setting {
  BACKEND("backend"),
  DEVICES("devices"),
  THREADS("threads"),
  HOST_MEMORY("host_memory"),
  DEVICE_MEMORY("device_memory"),
  PLUGIN_PATH("plugin_path"),
  LOG_LEVEL("logging.level"),

  // The daemon's own.
  ALLOWED_NETWORKS("daemon.allowed_networks"),
  TLS_CERTIFICATE("daemon.tls_certificate"),
  TLS_KEY("daemon.tls_key"),
  TOKEN_FILE("daemon.token_file"),
  MAX_JOBS("daemon.max_jobs"),
  MAX_REQUEST_BYTES("daemon.max_request_bytes"),
  UPLOAD_TIMEOUT("daemon.upload_timeout"),
  DRAIN_DELAY("daemon.drain_delay"),
  DRAIN_TIMEOUT("daemon.drain_timeout"),
  HTTP_LISTEN("daemon.http_listen"),
  CIRCOM_DIRECTORY("circom.directory"),
  WITNESS_TIMEOUT("circom.witness_timeout"),
  CIRCOM_KEYS("circom.keys"),

  // cuzk's, which the daemon reads.
  LISTEN("daemon.listen"),
  STATUS_LISTEN("daemon.status_listen"),
  PARAMETERS("srs.param_cache"),
  PRELOAD("srs.preload"),
  TOTAL_BUDGET("memory.total_budget"),
  SAFETY_MARGIN("memory.safety_margin"),
  EVICTION_MIN_IDLE("memory.eviction_min_idle"),
  GPU_DEVICES("gpus.devices"),
  GPU_THREADS("gpus.gpu_threads"),
  WORKERS_PER_DEVICE("gpus.gpu_workers_per_device"),
  MAX_BATCH_SIZE("scheduler.max_batch_size"),
  MAX_BATCH_WAIT("scheduler.max_batch_wait_ms"),
  SYNTHESIS_THREADS("synthesis.threads"),
  SYNTHESIS_LOOKAHEAD("pipeline.synthesis_lookahead"),
  MAX_PARALLEL_SYNTHESIS("pipeline.max_parallel_synthesis"),

  // cuzk's, which have no meaning here.
  SORT_BY_TYPE("scheduler.sort_by_type"),
  PIPELINE_ENABLED("pipeline.enabled"),
  SYNTHESIS_CONCURRENCY("pipeline.synthesis_concurrency"),
  SLOT_SIZE("pipeline.slot_size"),
  MAX_GPU_QUEUE_DEPTH("pipeline.max_gpu_queue_depth"),
  PARTITION_WORKERS("synthesis.partition_workers"),
  PINNED_BUDGET("memory.pinned_budget"),
  WORKING_MEMORY_BUDGET("memory.working_memory_budget"),
  LOG_FORMAT("logging.format");

  private final String key;

  Setting(String key) {
    this.key = key;
  }

  /** Returns the key, after its table's name and a dot if it is in a table. */
  public String key() {
    return key;
  }

  /** Returns the environment variable that overrides the file, such as GROTTO_HOST_MEMORY. */
  public String variable() {
    return "GROTTO_" + key.replace('.', '_').toUpperCase(Locale.ROOT);
  }
}
