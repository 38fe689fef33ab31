<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
             xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI"
             xmlns:dc="http://www.omg.org/spec/DD/20100524/DC"
             xmlns:di="http://www.omg.org/spec/DD/20100524/DI"
             xmlns:flowable="http://flowable.org/bpmn"
             xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
             id="starwright" targetNamespace="urn:starwright">

  <error id="load_failed" errorCode="load_failed"/>

  <process id="starwright_load" name="Load" isExecutable="true">
    <documentation>One load. Its business key is the load's id. Each service task sends the load down a Camel route.</documentation>

    <startEvent id="started" name="Load started"/>

    <subProcess id="work" name="Work out the change, then publish it">
      <startEvent id="work_started"/>
      <serviceTask id="prepare" name="Prepare" flowable:expression="${routes.call('direct:prepare', execution)}"/>
      <serviceTask id="extract" name="Extract" flowable:expression="${routes.call('direct:extract', execution)}"/>
      <serviceTask id="validate" name="Validate" flowable:expression="${routes.call('direct:validate', execution)}"/>
      <exclusiveGateway id="rows_checked" name="Anything to ask?" default="rows_checked_to_load"/>
      <userTask id="approve_rows" name="Approve the screened rows"/>
      <exclusiveGateway id="rows_decided" default="rows_decided_to_rows_aborted"/>
      <endEvent id="rows_aborted">
        <errorEventDefinition errorRef="load_failed"/>
      </endEvent>
      <serviceTask id="load" name="Load" flowable:expression="${routes.call('direct:load', execution)}"/>
      <serviceTask id="aggregate" name="Aggregate" flowable:expression="${routes.call('direct:aggregate', execution)}"/>
      <serviceTask id="reconcile" name="Reconcile" flowable:expression="${routes.call('direct:reconcile', execution)}"/>
      <exclusiveGateway id="totals_checked" name="Anything to ask?" default="totals_checked_to_publish"/>
      <userTask id="approve_totals" name="Approve the totals"/>
      <exclusiveGateway id="totals_decided" default="totals_decided_to_totals_aborted"/>
      <endEvent id="totals_aborted">
        <errorEventDefinition errorRef="load_failed"/>
      </endEvent>
      <serviceTask id="publish" name="Publish" flowable:expression="${routes.call('direct:publish', execution)}"/>
      <endEvent id="work_done"/>

      <sequenceFlow id="work_started_to_prepare" sourceRef="work_started" targetRef="prepare"/>
      <sequenceFlow id="prepare_to_extract" sourceRef="prepare" targetRef="extract"/>
      <sequenceFlow id="extract_to_validate" sourceRef="extract" targetRef="validate"/>
      <sequenceFlow id="validate_to_rows_checked" sourceRef="validate" targetRef="rows_checked"/>
      <sequenceFlow id="rows_checked_to_load" name="no" sourceRef="rows_checked" targetRef="load"/>
      <sequenceFlow id="rows_checked_to_approve_rows" name="yes" sourceRef="rows_checked" targetRef="approve_rows">
        <conditionExpression xsi:type="tFormalExpression">${needsApproval}</conditionExpression>
      </sequenceFlow>
      <sequenceFlow id="approve_rows_to_rows_decided" sourceRef="approve_rows" targetRef="rows_decided"/>
      <sequenceFlow id="rows_decided_to_load" name="go on" sourceRef="rows_decided" targetRef="load">
        <conditionExpression xsi:type="tFormalExpression">${approved}</conditionExpression>
      </sequenceFlow>
      <sequenceFlow id="rows_decided_to_rows_aborted" name="abort" sourceRef="rows_decided" targetRef="rows_aborted"/>
      <sequenceFlow id="load_to_aggregate" sourceRef="load" targetRef="aggregate"/>
      <sequenceFlow id="aggregate_to_reconcile" sourceRef="aggregate" targetRef="reconcile"/>
      <sequenceFlow id="reconcile_to_totals_checked" sourceRef="reconcile" targetRef="totals_checked"/>
      <sequenceFlow id="totals_checked_to_publish" name="no" sourceRef="totals_checked" targetRef="publish"/>
      <sequenceFlow id="totals_checked_to_approve_totals" name="yes" sourceRef="totals_checked" targetRef="approve_totals">
        <conditionExpression xsi:type="tFormalExpression">${needsApproval}</conditionExpression>
      </sequenceFlow>
      <sequenceFlow id="approve_totals_to_totals_decided" sourceRef="approve_totals" targetRef="totals_decided"/>
      <sequenceFlow id="totals_decided_to_publish" name="go on" sourceRef="totals_decided" targetRef="publish">
        <conditionExpression xsi:type="tFormalExpression">${approved}</conditionExpression>
      </sequenceFlow>
      <sequenceFlow id="totals_decided_to_totals_aborted" name="abort" sourceRef="totals_decided" targetRef="totals_aborted"/>
      <sequenceFlow id="publish_to_work_done" sourceRef="publish" targetRef="work_done"/>
    </subProcess>

    <serviceTask id="finish" name="Finish" flowable:expression="${routes.call('direct:finish', execution)}"/>
    <serviceTask id="notify" name="Notify" flowable:expression="${routes.call('direct:notify', execution)}"/>
    <endEvent id="published" name="Published"/>

    <boundaryEvent id="work_failed" name="Any failure" attachedToRef="work">
      <errorEventDefinition errorRef="load_failed"/>
    </boundaryEvent>
    <serviceTask id="discard" name="Discard" flowable:expression="${routes.call('direct:discard', execution)}"/>
    <serviceTask id="notify_failure" name="Send the failure mail" flowable:expression="${routes.call('direct:notify', execution)}"/>
    <endEvent id="failed" name="Failed"/>

    <sequenceFlow id="started_to_work" sourceRef="started" targetRef="work"/>
    <sequenceFlow id="work_to_finish" sourceRef="work" targetRef="finish"/>
    <sequenceFlow id="finish_to_notify" sourceRef="finish" targetRef="notify"/>
    <sequenceFlow id="notify_to_published" sourceRef="notify" targetRef="published"/>
    <sequenceFlow id="work_failed_to_discard" sourceRef="work_failed" targetRef="discard"/>
    <sequenceFlow id="discard_to_notify_failure" sourceRef="discard" targetRef="notify_failure"/>
    <sequenceFlow id="notify_failure_to_failed" sourceRef="notify_failure" targetRef="failed"/>
  </process>

  <bpmndi:BPMNDiagram id="diagram">
    <bpmndi:BPMNPlane id="plane" bpmnElement="starwright_load">
      <bpmndi:BPMNShape id="started_shape" bpmnElement="started">
        <dc:Bounds x="30" y="132" width="36" height="36"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="work_shape" bpmnElement="work" isExpanded="true">
        <dc:Bounds x="110" y="50" width="1270" height="370"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="work_started_shape" bpmnElement="work_started">
        <dc:Bounds x="130" y="132" width="36" height="36"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="prepare_shape" bpmnElement="prepare">
        <dc:Bounds x="200" y="115" width="100" height="70"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="extract_shape" bpmnElement="extract">
        <dc:Bounds x="330" y="115" width="100" height="70"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="validate_shape" bpmnElement="validate">
        <dc:Bounds x="460" y="115" width="100" height="70"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="rows_checked_shape" bpmnElement="rows_checked">
        <dc:Bounds x="600" y="125" width="50" height="50"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="approve_rows_shape" bpmnElement="approve_rows">
        <dc:Bounds x="575" y="235" width="100" height="70"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="rows_decided_shape" bpmnElement="rows_decided">
        <dc:Bounds x="725" y="245" width="50" height="50"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="rows_aborted_shape" bpmnElement="rows_aborted">
        <dc:Bounds x="732" y="340" width="36" height="36"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="load_shape" bpmnElement="load">
        <dc:Bounds x="700" y="115" width="100" height="70"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="aggregate_shape" bpmnElement="aggregate">
        <dc:Bounds x="830" y="115" width="100" height="70"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="reconcile_shape" bpmnElement="reconcile">
        <dc:Bounds x="960" y="115" width="100" height="70"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="totals_checked_shape" bpmnElement="totals_checked">
        <dc:Bounds x="1100" y="125" width="50" height="50"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="approve_totals_shape" bpmnElement="approve_totals">
        <dc:Bounds x="1075" y="235" width="100" height="70"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="totals_decided_shape" bpmnElement="totals_decided">
        <dc:Bounds x="1225" y="245" width="50" height="50"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="totals_aborted_shape" bpmnElement="totals_aborted">
        <dc:Bounds x="1232" y="340" width="36" height="36"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="publish_shape" bpmnElement="publish">
        <dc:Bounds x="1200" y="115" width="100" height="70"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="work_done_shape" bpmnElement="work_done">
        <dc:Bounds x="1328" y="132" width="36" height="36"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNEdge id="work_started_to_prepare_edge" bpmnElement="work_started_to_prepare">
        <di:waypoint x="166" y="150"/>
        <di:waypoint x="200" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="prepare_to_extract_edge" bpmnElement="prepare_to_extract">
        <di:waypoint x="300" y="150"/>
        <di:waypoint x="330" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="extract_to_validate_edge" bpmnElement="extract_to_validate">
        <di:waypoint x="430" y="150"/>
        <di:waypoint x="460" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="validate_to_rows_checked_edge" bpmnElement="validate_to_rows_checked">
        <di:waypoint x="560" y="150"/>
        <di:waypoint x="600" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="rows_checked_to_load_edge" bpmnElement="rows_checked_to_load">
        <di:waypoint x="650" y="150"/>
        <di:waypoint x="700" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="rows_checked_to_approve_rows_edge" bpmnElement="rows_checked_to_approve_rows">
        <di:waypoint x="625" y="175"/>
        <di:waypoint x="625" y="235"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="approve_rows_to_rows_decided_edge" bpmnElement="approve_rows_to_rows_decided">
        <di:waypoint x="675" y="270"/>
        <di:waypoint x="725" y="270"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="rows_decided_to_load_edge" bpmnElement="rows_decided_to_load">
        <di:waypoint x="750" y="245"/>
        <di:waypoint x="750" y="185"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="rows_decided_to_rows_aborted_edge" bpmnElement="rows_decided_to_rows_aborted">
        <di:waypoint x="750" y="295"/>
        <di:waypoint x="750" y="340"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="load_to_aggregate_edge" bpmnElement="load_to_aggregate">
        <di:waypoint x="800" y="150"/>
        <di:waypoint x="830" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="aggregate_to_reconcile_edge" bpmnElement="aggregate_to_reconcile">
        <di:waypoint x="930" y="150"/>
        <di:waypoint x="960" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="reconcile_to_totals_checked_edge" bpmnElement="reconcile_to_totals_checked">
        <di:waypoint x="1060" y="150"/>
        <di:waypoint x="1100" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="totals_checked_to_publish_edge" bpmnElement="totals_checked_to_publish">
        <di:waypoint x="1150" y="150"/>
        <di:waypoint x="1200" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="totals_checked_to_approve_totals_edge" bpmnElement="totals_checked_to_approve_totals">
        <di:waypoint x="1125" y="175"/>
        <di:waypoint x="1125" y="235"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="approve_totals_to_totals_decided_edge" bpmnElement="approve_totals_to_totals_decided">
        <di:waypoint x="1175" y="270"/>
        <di:waypoint x="1225" y="270"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="totals_decided_to_publish_edge" bpmnElement="totals_decided_to_publish">
        <di:waypoint x="1250" y="245"/>
        <di:waypoint x="1250" y="185"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="totals_decided_to_totals_aborted_edge" bpmnElement="totals_decided_to_totals_aborted">
        <di:waypoint x="1250" y="295"/>
        <di:waypoint x="1250" y="340"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="publish_to_work_done_edge" bpmnElement="publish_to_work_done">
        <di:waypoint x="1300" y="150"/>
        <di:waypoint x="1328" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNShape id="finish_shape" bpmnElement="finish">
        <dc:Bounds x="1420" y="115" width="100" height="70"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="notify_shape" bpmnElement="notify">
        <dc:Bounds x="1550" y="115" width="100" height="70"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="published_shape" bpmnElement="published">
        <dc:Bounds x="1690" y="132" width="36" height="36"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="work_failed_shape" bpmnElement="work_failed">
        <dc:Bounds x="1302" y="402" width="36" height="36"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="failed_shape" bpmnElement="failed">
        <dc:Bounds x="1690" y="472" width="36" height="36"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="discard_shape" bpmnElement="discard">
        <dc:Bounds x="1420" y="455" width="100" height="70"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="notify_failure_shape" bpmnElement="notify_failure">
        <dc:Bounds x="1550" y="455" width="100" height="70"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNEdge id="started_to_work_edge" bpmnElement="started_to_work">
        <di:waypoint x="66" y="150"/>
        <di:waypoint x="110" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="work_to_finish_edge" bpmnElement="work_to_finish">
        <di:waypoint x="1380" y="150"/>
        <di:waypoint x="1420" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="finish_to_notify_edge" bpmnElement="finish_to_notify">
        <di:waypoint x="1520" y="150"/>
        <di:waypoint x="1550" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="notify_to_published_edge" bpmnElement="notify_to_published">
        <di:waypoint x="1650" y="150"/>
        <di:waypoint x="1690" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="work_failed_to_discard_edge" bpmnElement="work_failed_to_discard">
        <di:waypoint x="1320" y="438"/>
        <di:waypoint x="1320" y="490"/>
        <di:waypoint x="1420" y="490"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="discard_to_notify_failure_edge" bpmnElement="discard_to_notify_failure">
        <di:waypoint x="1520" y="490"/>
        <di:waypoint x="1550" y="490"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="notify_failure_to_failed_edge" bpmnElement="notify_failure_to_failed">
        <di:waypoint x="1650" y="490"/>
        <di:waypoint x="1690" y="490"/>
      </bpmndi:BPMNEdge>
    </bpmndi:BPMNPlane>
  </bpmndi:BPMNDiagram>
</definitions>
