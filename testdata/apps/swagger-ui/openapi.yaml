openapi: 3.0.3
info: {title: Freight API, version: 1.4.0, description: Place orders and follow them **from port to port**.}
servers: [{url: /v1}]
security: [{key: []}]
tags:
  - {name: orders, description: Orders and their state}
  - {name: ports, description: Where ships call}
paths:
  /orders:
    get:
      tags: [orders]
      summary: List orders
      parameters:
        - {name: status, in: query, schema: {$ref: '#/components/schemas/Status'}}
        - {name: limit, in: query, description: How many to return, schema: {type: integer, default: 20, maximum: 100}}
      responses:
        '200':
          description: The orders
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Order'}}}}
    post:
      tags: [orders]
      summary: Place an order
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}
      responses: {'201': {description: Placed}, '422': {description: The order is not valid}}
  /orders/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      tags: [orders]
      summary: Get an order
      responses: {'200': {description: The order}, '404': {description: No such order}}
    delete:
      tags: [orders]
      summary: Cancel an order
      responses: {'204': {description: Cancelled}}
  /ports:
    get:
      tags: [ports]
      summary: List ports
      responses: {'200': {description: The ports' names}}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-API-Key}
  schemas:
    Status: {type: string, enum: [pending, packed, shipped, delivered]}
    Order:
      type: object
      required: [product, quantity]
      properties:
        id: {type: string, readOnly: true, example: ORD-1001}
        product: {type: string, example: Hex bolts}
        quantity: {type: integer, minimum: 1}
        status: {$ref: '#/components/schemas/Status'}
