install js package loose
echo '{"type": "module"}' >package.json
npm install --silent --no-audit --no-fund ./package/parlour-*.tgz inkjs@2.4.0
cp "$here"/ink/* .
node sample.js >told
told_the_ferrys_story told
node test.js >story
