- name: stock
  runs: [&operator {name: cnpg/operator, image: cloudnative-pg/cloudnative-pg:1.27.0, args: [controller]}]
  may: &writers [user:dev create clusters.postgresql.cnpg.io dev, user:backups create backups.postgresql.cnpg.io dev]
  want: [user:dev indirect dev/* operator/cloudnative-pg]

- name: unwatched
  runs: [{<<: *operator, env: {WATCH_NAMESPACE: "prod,test"}}]
  may: *writers
