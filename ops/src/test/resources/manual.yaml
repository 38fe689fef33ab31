# What the manual's pieces of models are laid over, so that each is a whole one. A block is known by its page and how its
# first line starts. It goes `at` a path of names, by default the top, and over `base` and its own `over`.
base:
  name: manual
  sources:
    shop:
      folder: data
      tables: { customers: c.csv, sales: s.csv, products: p.csv, closing: l.csv, replaced_cards: r.csv, order_events: o.csv }

pieces:
  erp: &erp { erp: { folder: erp, tables: { products: p.csv, costs: c.csv, prices: r.csv, clients: l.csv, stock: s.csv } } }
  customer: &customer { from: shop.customers, key: [code], columns: { code: text, card: text, email: text, city: text } }
  product: &product { from: shop.products, key: [code], columns: { code: text, cost: "decimal(9,2)" } }
  retail: &retail
    dimensions: { customer: *customer, product: *product }
    facts:
      sales:
        from: shop.sales
        key: [id]
        references: { customer: { by: [code] }, product: { by: [sku] }, sold_on: { dimension: date, by: [sold_at] } }
        columns: { id: integer, sold_at: timestamp, qty: integer, email: text, amount: "decimal(12,2)" }

blocks:
  - { page: aggregates.md, over: *retail }
  - page: checks.md
    over:
      dimensions: { store: *product }
      facts:
        stock: { from: shop.sales, mode: replace, references: { store: { by: [store] } }, columns: { day: date, qty: integer } }
  - { page: dimensions.md, starts: tables, at: [sources, shop] }
  - { page: dimensions.md, starts: product, at: [dimensions], over: { sources: *erp } }
  - page: dimensions.md
    starts: customer
    at: [dimensions]
    over: { dimensions: { customer: { from: shop.customers, columns: { card: text, name: text } } } }
  - { page: facts.md, starts: "at:", at: [facts, sales], over: *retail }
  - page: facts.md
    starts: attendance
    at: [facts]
    over:
      sources: { school: { folder: school, tables: { register: r.csv } } }
      dimensions: { student: *customer, course: *product }
  - { page: facts.md, at: [facts, sales], over: *retail }
  - page: matching.md
    starts: dimensions
    over:
      sources:
        crm: { folder: crm, tables: { contacts: c.csv } }
        erp: { folder: erp, tables: { clients: c.csv } }
      facts: { invoices: { from: shop.sales, mode: append, at: as_of } }
  - { page: models.md, starts: "# starwright.yaml", files: { models/empty.yaml: "description: Nothing yet" } }
  - { page: models.md, starts: "# models/sales.yaml", over: { dimensions: { customer: *customer } } }
  - { page: model.md, starts: environments, over: { sources: { erp: { url: "jdbc:sqlite:erp.db", tables: { products: products } } } } }
  - page: models.md
    starts: measures
    over: { facts: { sales: { from: shop.sales, mode: append, columns: { amount: integer, cost: integer, total: integer } } } }
  - { page: publishing.md, over: *retail }
  - { page: quality.md, starts: cleansing, over: { sources: *erp, dimensions: { customer: { from: shop.customers, key: [code] } } } }
  - { page: quality.md, starts: screens, at: [facts, sales], over: *retail }
  - { page: quality.md, starts: "- { drift", at: [facts, sales, screens], over: *retail }
  - page: quality.md
    starts: duplicates
    at: [dimensions, customer]
    over:
      dimensions:
        customer:
          from: shop.customers
          key: [code]
          columns: { code: text, name: text, email: text, country: text, vat_number: text, first_seen: date, entered_at: timestamp }
  - { page: relations.md, starts: product, at: [dimensions], over: { sources: *erp, dimensions: { category: *product } } }
  - { page: relations.md, starts: employee, at: [dimensions], over: { sources: { hr: { folder: hr, tables: { staff: s.csv } } } } }
  - page: relations.md
    starts: bridges
    over:
      sources: { bank: { folder: bank, tables: { holders: h.csv } } }
      dimensions: { account: *product, customer: *customer }
  - { page: schedules.md, over: *retail }
  - page: snapshots.md
    starts: event
    at: [facts, orders, columns]
    over: { facts: { orders: { from: shop.order_events, key: [id], milestones: [shipped], columns: { id: text } } } }
  - { page: snapshots.md, over: { sources: *erp, dimensions: { customer: *customer, product: *product } } }

# WorkflowTest runs the blocks of this page, one of which is no model.
skipped: [workflows.md]
