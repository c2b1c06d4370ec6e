npm_install
mkdir public
cp node_modules/swagger-ui-dist/{swagger-ui.css,swagger-ui-bundle.js} index.html openapi.yaml public
# What "Try it out" gets back.
mkdir public/v1
echo '[{"id":"ORD-1001","product":"Hex bolts","quantity":5,"status":"pending"}]' >public/v1/orders
echo '["Antwerp","Busan","Durban"]' >public/v1/ports
