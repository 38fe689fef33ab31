# A chain of three grocery shops. Change anything, and try: starwright check, plan, run, undo, docs.
name: corner-grocer
description: >
  What three grocery shops and their web shop sell, and to whom. Each customer appears once,
  whether we know them by a loyalty card, a web account or an invoice.
timezone: Europe/Budapest

sources:
  shop:
    description: The tills and the loyalty scheme of the three shops.
    owner: Retail operations
    contact: tills@example.com
    priority: high
    folder: data
    tables:
      customers:
        file: customers.csv
        description: The holders of loyalty cards, sent whole each day.
        owner: Marketing
      products: { file: products.csv, description: The product range., owner: Purchasing }
      receipts: { file: "receipts-*.csv", description: "The lines of all receipts, one file a day." }
  web:
    description: The web shop.
    owner: E-commerce
    contact: web@example.com
    priority: medium
    folder: data
    tables:
      accounts: { file: accounts.csv, description: Everybody who can sign in. }
      orders: { file: "orders-*.csv", description: "The orders placed, one file a day." }
  office:
    description: The invoicing system.
    owner: Finance
    contact: accounts@example.com
    priority: low
    folder: data
    tables:
      clients: { file: clients.csv, description: The customers who ask for invoices. }
  gazetteer:
    description: Reference data on places.
    owner: Data office
    contact: data@example.com
    priority: low
    url: jdbc:sqlite:gazetteer.db
    tables:
      towns: { table: towns, description: The county of each town. }

lookups:
  towns: { from: gazetteer.towns, key: [town] }   # asked once for each town, and cached

dimensions:
  customer:
    description: The people who buy from us, matched across cards, web accounts and invoices.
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
      # scd 3 keeps the value before too. With scd 2, a sale belongs to the value of its day.
      name: { type: text, scd: 3, description: Given name and family name. }
      email: { type: text, description: Where we send offers. }
      city: { type: text, scd: 2, description: The town that the customer lives in. }
      marital_status: { type: text, scd: 2, description: As stated on the loyalty form. }
      born: { type: date, description: The date of birth. }
      phone: { type: text, description: The number that was given for deliveries. }
      vat_number: { type: text, description: The tax number of a customer who is invoiced. }
  product:
    description: What we sell.
    from: shop.products
    key: [sku]
    columns:
      sku: { type: text, description: The article number on the shelf label. }
      name: { type: text, description: As printed on the receipt. }
      category: { type: text, description: The department that stocks it. }
  store:
    description: Our shops.
    from: shop.receipts                       # drawn from the receipts themselves
    key: [code]
    columns:
      code: { type: text, from: store, description: The shop's code in the till system. }
      town: { type: text, from: store_town, description: The town that the shop is in. }
      county: { type: text, lookup: towns, description: The county of that town. }

facts:
  sales:
    description: What was sold at the tills, line by line.
    from: shop.receipts
    key: [receipt, line]
    at: sold_at
    references:
      customer:
        by: [card]                            # an unknown card gets a placeholder
        source: loyalty
        description: Who bought it. -2 if no card was shown.
      product:
        by: [sku]
        missing: reject                       # a sale of an unknown product waits in quarantine
        description: What was sold.
      store: { by: [store], description: Where it was sold. }
      sold_on: { dimension: date, by: [sold_at], description: The day of the sale in the shop. }
    columns:
      receipt: { type: integer, description: The number on the receipt. }
      line: { type: integer, description: The line's place on its receipt. }
      sold_at: { type: timestamp, description: "When the receipt was printed, in UTC." }
      qty: { type: integer, description: The units sold. A write-off is negative. }
      price: { type: "decimal(8,2)", description: The price of one unit. Do not add prices up. }
      amount: { type: "decimal(12,2)", sql: qty * price, description: What the line cost the customer. }
    screens:
      - { name: positive_qty, check: qty > 0, action: tag }
  web_orders:
    description: The orders placed in the web shop.
    from: web.orders
    key: [order]
    at: placed_at
    references:
      customer:
        by: [login]
        source: web                           # another system's key, and the same customer
        description: Who placed the order.
    columns:
      order: { type: integer, description: The number in the confirmation mail. }
      placed_at: { type: timestamp, description: "When the order was placed, in UTC." }
      amount: { type: "decimal(12,2)", description: The order's total. }

aggregates:
  daily:
    description: Takings by day and town, for the morning report.
    fact: sales
    by: [sold_on.date, store.town]
    measures:
      revenue: { sql: sum(amount), description: "The takings, less write-offs." }
      receipts: { sql: count(distinct receipt), description: The number of purchases. }
