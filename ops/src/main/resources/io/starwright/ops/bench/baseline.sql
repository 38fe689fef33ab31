-- The benchmark's job as plain SQL, with no checks, audit, undo or healing. It runs in one day's folder.
begin;

create sequence if not exists customer_keys;
create sequence if not exists product_keys;
create table if not exists dim_customer (
  sk bigint default nextval('customer_keys'), code varchar, name varchar, email varchar, city varchar, marital_status varchar,
  version integer default 1, valid_from timestamp default '1900-01-01', valid_to timestamp default '9999-12-31');
create table if not exists dim_product (
  sk bigint default nextval('product_keys'), code varchar, name varchar, category varchar,
  version integer default 1, valid_from timestamp default '1900-01-01', valid_to timestamp default '9999-12-31');
create table if not exists fact_sales (
  id bigint, ts timestamp, customer_sk bigint, product_sk bigint, qty integer, amount decimal(12,2));

create temporary table customers as from read_csv('customers.csv', header = true, auto_detect = false,
  columns = {code: 'varchar', name: 'varchar', email: 'varchar', city: 'varchar', marital_status: 'varchar', updated_at: 'timestamp'});
create temporary table products as from read_csv('products.csv', header = true, auto_detect = false,
  columns = {code: 'varchar', name: 'varchar', category: 'varchar'});
create temporary table sales as from read_csv('sales.csv', header = true, auto_detect = false,
  columns = {id: 'bigint', ts: 'timestamp', customer_code: 'varchar', product_code: 'varchar', qty: 'integer', amount: 'decimal(12,2)'});

update dim_product old set name = p.name, category = p.category
from products p
where p.code = old.code and (p.name is distinct from old.name or p.category is distinct from old.category);

insert into dim_product (code, name, category)
select code, name, category from products anti join dim_product using (code);

create temporary table news as
select c.*, old.sk as old_sk, old.version as old_version,
  c.city is distinct from old.city or c.marital_status is distinct from old.marital_status as opens_version,
  c.name is distinct from old.name or c.email is distinct from old.email as overwrites
from customers c
left join (from dim_customer where valid_to = '9999-12-31') old using (code)
where old.sk is null or opens_version or overwrites;

update dim_customer old set name = n.name, email = n.email
from news n where n.code = old.code and n.overwrites and n.old_sk is not null;

update dim_customer old set valid_to = n.updated_at
from news n where n.old_sk = old.sk and n.opens_version;

insert into dim_customer (code, name, email, city, marital_status, version, valid_from)
select code, name, email, city, marital_status, coalesce(old_version, 0) + 1, if(old_sk is null, timestamp '1900-01-01', updated_at)
from news where old_sk is null or opens_version;

insert into dim_customer (code)
select distinct customer_code from sales anti join dim_customer on code = customer_code;

insert into fact_sales
select s.id, s.ts, c.sk, coalesce(p.sk, 0), s.qty, s.amount
from sales s
join dim_customer c on c.code = s.customer_code and s.ts >= c.valid_from and s.ts < c.valid_to
left join dim_product p on p.code = s.product_code;

commit;
