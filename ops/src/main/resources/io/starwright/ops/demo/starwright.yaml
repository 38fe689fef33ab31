# A chain of three grocery shops. Change anything, and try: starwright check, plan, run, undo.
name: corner-grocer
timezone: Europe/Budapest

sources:
  shop:
    folder: data
    tables:
      customers: customers.csv      # the loyalty list, sent whole each day
      products: products.csv
      receipts: "receipts-*.csv"    # one file a day
  web: { folder: data, tables: { accounts: accounts.csv, orders: "orders-*.csv" } }
  office: { folder: data, tables: { clients: clients.csv } }
  gazetteer: { url: "jdbc:sqlite:gazetteer.db", tables: { towns: towns } }

lookups:
  towns: { from: gazetteer.towns, key: [town] }   # asked once for each town, and cached

dimensions:
  customer:
    sources:                                  # the most trusted first
      loyalty:
        from: shop.customers
        key: [card]
        changed_at: updated_at
        columns: { name: name, email: email, city: city, marital_status: marital_status, born: born }
      web:
        from: web.accounts
        key: [login]
        columns: { name: full_name, email: mail, phone: phone }
      invoicing:
        from: office.clients
        key: [client_no]
        columns: { name: client, born: birthday, vat_number: vat_number }
    match:
      - exact: [email]
      - fuzzy: [name, born]
    columns:
      name: { type: text, scd: 3 }            # the latest name, and the one before
      email: text                             # only the latest matters
      city: { type: text, scd: 2 }            # a sale belongs to where the customer lived then
      marital_status: { type: text, scd: 2 }
      born: date
      phone: text
      vat_number: text
  product:
    from: shop.products
    key: [sku]
    columns: { sku: text, name: text, category: text }
  store:                                      # drawn from the receipts themselves
    from: shop.receipts
    key: [code]
    columns:
      code: { type: text, from: store }
      town: { type: text, from: store_town }
      county: { type: text, lookup: towns }

facts:
  sales:
    from: shop.receipts
    key: [receipt, line]
    at: sold_at
    references:
      customer: { by: [card], source: loyalty } # an unknown card gets a placeholder
      product: { by: [sku], missing: reject } # a sale of an unknown product waits in quarantine
      store: { by: [store] }
      sold_on: { dimension: date, by: [sold_at] }
    columns:
      receipt: integer
      line: integer
      sold_at: timestamp
      qty: integer
      price: decimal(8,2)
      amount: { type: "decimal(12,2)", sql: qty * price }
    screens:
      - { name: positive_qty, check: qty > 0, action: tag }
  web_orders:
    from: web.orders
    key: [order]
    at: placed_at
    references:
      customer: { by: [login], source: web }  # another system's key, and the same customer
    columns: { order: integer, placed_at: timestamp, amount: "decimal(12,2)" }

aggregates:
  daily:
    fact: sales
    by: [sold_on.date, store.town]
    measures: { revenue: sum(amount), receipts: count(distinct receipt) }
