package shop

new syntax PlaceOrder => {{{
