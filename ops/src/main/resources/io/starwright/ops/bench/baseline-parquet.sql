-- DuckDB gets one day's files to Trino, for baseline.trino. It runs in that day's folder.
-- A file for each thread is the quickest to write, and gives each node one to read.
set preserve_insertion_order = false;

copy (from read_csv('customers.csv', header = true, auto_detect = false,
  columns = {code: 'varchar', name: 'varchar', email: 'varchar', city: 'varchar', marital_status: 'varchar', updated_at: 'timestamp'}))
to '${upload}/customers' (format parquet, per_thread_output);

copy (from read_csv('products.csv', header = true, auto_detect = false,
  columns = {code: 'varchar', name: 'varchar', category: 'varchar'}))
to '${upload}/products' (format parquet, per_thread_output);

copy (from read_csv('sales.csv', header = true, auto_detect = false,
  columns = {id: 'bigint', ts: 'timestamp', customer_code: 'varchar', product_code: 'varchar', qty: 'integer', amount: 'decimal(12,2)'}))
to '${upload}/sales' (format parquet, per_thread_output);
